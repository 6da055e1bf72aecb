import type { MarkdownIt, StateCore, StateInline, Token } from 'markdown-it';

/** The only addresses that a tap may open or load. */
const WEB = /^https?:\/\//i;
const MAIL = /^mailto:/i;
const PATH = /^(?:file:|\.{0,2}\/|[\w.~-]+\/\S*\.[a-z])/i;

/** Matches a link's target in parentheses. It may hold spaces and two more levels of parentheses. */
const TARGET = /\([^()\n]*(?:\([^()\n]*(?:\([^()\n]*\)[^()\n]*)*\)[^()\n]*)*\)/y;

/** Only web and mail addresses become links. Any other target, such as a file, shows just its label. */
export function parseLinks(md: MarkdownIt): void {
  md.validateLink = (url) => WEB.test(url) || MAIL.test(url) || PATH.test(url);
  md.inline.ruler.after('image', 'loose_link', looseLink);
  md.core.ruler.disable('strip_references');
  md.core.ruler.after('inline', 'uncited_sources', showUncitedSources);
  md.core.ruler.before('text_join', 'link_targets', ({ tokens, Token }) => {
    for (const token of tokens)
      if (token.children) token.children = withSafeTargets(token.children, Token);
  });
}

/** Parses a link or an image that markdown-it rejected for its scheme or for a space in its target. */
function looseLink(state: StateInline, silent: boolean): boolean {
  const { src, pos, posMax } = state;
  const image = src[pos] === '!';
  const open = image ? pos + 1 : pos;
  if (src[open] !== '[') return false;
  const close = state.md.helpers.parseLinkLabel(state, open, !image);
  TARGET.lastIndex = close + 1;
  const written = close < 0 ? undefined : TARGET.exec(src)?.[0];
  if (!written || close + written.length >= posMax) return false;
  const label = src.slice(open + 1, close);
  const target = written
    .slice(1, -1)
    .trim()
    .replace(/\s"[^"]*"$/, '')
    .replace(/^<(.*)>$/, '$1');
  if (isCall(src[pos - 1] ?? '', label, target)) return false;

  if (!silent) {
    const address = target.replace(/^www\./, 'https://$&');
    const href = WEB.test(address) ? state.md.normalizeLink(address) : target;
    state.push('link_open', 'a', 1).attrSet('href', href);
    state.pos = open + 1;
    state.posMax = close;
    state.linkLevel++;
    if (label) state.md.inline.tokenize(state);
    else state.pending = target;
    state.linkLevel--;
    state.push('link_close', 'a', -1);
  }
  state.pos = close + 1 + written.length;
  state.posMax = posMax;
  return true;
}

/** Whether this is code such as `handlers[name](event)` or `[&](int x)`, and not a link. */
function isCall(before: string, label: string, target: string): boolean {
  if (label === target || /^#|^[a-z-]+:|:\d+$|[/\\].*\.\w/i.test(target)) return false;
  if (/[A-Za-z\d\]]/.test(before)) return true;
  if (/[/\\]/.test(target)) return false;
  return !/\.\w+(?:#\S+)?$/.test(target) && (/\s/.test(target) || !/[\p{L}\d]/u.test(label));
}

/** Shows sources listed as `[1]: https://…` that nothing cites, which markdown would hide. */
function showUncitedSources(state: StateCore): void {
  if (!state.tokens.some(({ type }) => type === 'reference_definition')) return;
  const cited = new Set(
    state.tokens.flatMap(({ children }) => children?.map(({ meta }) => meta?.['label']) ?? []),
  );
  let lines: string[] | undefined;
  state.tokens = state.tokens.flatMap((token) => {
    if (token.type !== 'reference_definition') return token;
    if (cited.has(token.meta?.['label'])) return [];
    lines ??= state.src.split('\n');
    const { map, level } = token;
    const content = lines
      .slice(...(map ?? []))
      .join(' ')
      .replace(/^[^[]*/, '');
    const children = [Object.assign(new state.Token('text', '', 0), { content })];
    return [
      Object.assign(new state.Token('paragraph_open', 'p', 1), { map, level }),
      Object.assign(new state.Token('inline', '', 0), { content, children, level: level + 1 }),
      Object.assign(new state.Token('paragraph_close', 'p', -1), { level }),
    ];
  });
}

/** Turns each link and image that does not lead to the web into a `span` around its label. */
function withSafeTargets(tokens: Token[], NewToken: StateCore['Token']): Token[] {
  const labelOpen = (target: string): Token =>
    Object.assign(new NewToken('label_open', 'span', 1), { info: target });
  const labelClose = (): Token => new NewToken('label_close', 'span', -1);
  const isLabel: boolean[] = [];
  return tokens.flatMap((token) => {
    if (token.type === 'link_close') return isLabel.pop() ? labelClose() : token;
    if (token.type === 'link_open') {
      const href = String(token.attrGet('href'));
      isLabel.push(!WEB.test(href) && !MAIL.test(href));
      return isLabel.at(-1) ? labelOpen(href) : token;
    }
    const source = token.type === 'image' ? String(token.attrGet('src')) : undefined;
    if (source === undefined || WEB.test(source)) return token;
    const label = token.children?.length
      ? withSafeTargets(token.children, NewToken)
      : [Object.assign(new NewToken('text', '', 0), { content: source })];
    return [labelOpen(source), ...label, labelClose()];
  });
}
