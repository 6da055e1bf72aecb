import MarkdownItClass, { type MarkdownIt, type Token } from 'markdown-it';

const LONGEST_ADDRESS = 4000;

/** Where the sentence goes on with no space: punctuation outside ASCII, a mark, or CJK after Latin. */
const ADDRESS_END =
  /\s|`|\*\*|(?![\0-~·・])\p{P}|(?<=[A-Za-z\d][,.;!)]?)[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

/** Links addresses that stand in the text. File names such as `main.py` are not addresses. */
export function parseBareAddresses(md: MarkdownIt): void {
  const standard = new MarkdownItClass().linkify;
  const validate = (text: string, at: number): number => {
    const rest = text.slice(at, at + LONGEST_ADDRESS);
    return standard.testSchemaAt(rest.slice(0, ADDRESS_END.exec(rest)?.index), 'http:', 0);
  };
  md.linkify.set({ fuzzyLink: false }).add('//', null);
  md.linkify.add('http:', { validate }).add('https:', { validate });

  md.core.ruler.after('linkify', 'false_mail', ({ tokens }) => {
    for (const token of tokens) {
      token.children &&= token.children.filter(
        (_, at, all) => !opensFalseMail(all, at) && !opensFalseMail(all, at - 2),
      );
    }
  });
}

/** As in `react@18.2.0`, `icon@2x.png` and `git@github.com:a/b.git`. */
function opensFalseMail(tokens: Token[], at: number): boolean {
  const open = tokens[at];
  if (open?.type !== 'link_open' || open.markup !== 'linkify') return false;
  const href = String(open.attrGet('href'));
  const rest = tokens[at + 3]?.content ?? '';
  return href.startsWith('mailto:') && (/@(?:v?\d+\.\d|\dx\.)/.test(href) || /^:\S/.test(rest));
}
