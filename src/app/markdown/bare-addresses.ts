import MarkdownItClass, { type MarkdownIt, type Token } from 'markdown-it';

const LONGEST_ADDRESS = 4000;

/** An address ends at a space, a markdown mark, non-ASCII punctuation, or CJK text after Latin. */
const ADDRESS_END =
  /\s|`|\*\*|(?![\0-~·・])\p{P}|(?<=[A-Za-z\d][,.;!)]?)[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

/** Turns plain web addresses into links. File names such as `main.py` are left alone. */
export function parseBareAddresses(md: MarkdownIt): void {
  const standard = new MarkdownItClass().linkify;
  const validate = (text: string, at: number): number => {
    const rest = text.slice(at, at + LONGEST_ADDRESS);
    return standard.testSchemaAt(rest.slice(0, ADDRESS_END.exec(rest)?.index), 'http:', 0);
  };
  md.linkify.set({ fuzzyLink: false }).add('//', null);
  md.linkify.add('http:', { validate }).add('https:', { validate });

  md.core.ruler.after('linkify', 'mistaken_emails', ({ tokens }) => {
    for (const token of tokens) {
      token.children &&= token.children.filter(
        (_, at, all) => !opensMistakenEmail(all, at) && !opensMistakenEmail(all, at - 2),
      );
    }
  });
}

/** Whether a link only looks like an e-mail address, as `react@18.2.0` and `icon@2x.png` do. */
function opensMistakenEmail(tokens: Token[], at: number): boolean {
  const open = tokens[at];
  if (open?.type !== 'link_open' || open.markup !== 'linkify') return false;
  const href = String(open.attrGet('href'));
  const rest = tokens[at + 3]?.content ?? '';
  return href.startsWith('mailto:') && (/@(?:v?\d+\.\d|\dx\.)/.test(href) || /^:\S/.test(rest));
}
