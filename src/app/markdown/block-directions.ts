import type { MarkdownIt, Token } from 'markdown-it';
import { directionOf, RIGHT_TO_LEFT, type Direction } from './direction';

/** Sets `dir` on each block whose writing direction differs from its parent's. */
export function parseDirections(md: MarkdownIt): void {
  md.core.ruler.push('directions', ({ src, tokens }) => {
    if (!RIGHT_TO_LEFT.test(src)) return;
    const directions = directionsOf(tokens);
    const around: Direction[] = [];
    for (const token of tokens) {
      if (token.nesting < 0) around.pop();
      if (token.nesting <= 0) continue;
      const outer = around.at(-1) ?? 'ltr';
      const own = directions.get(token) ?? outer;
      if (own !== outer) token.attrSet('dir', own);
      around.push(own);
    }
  });
}

/** A list or a quote takes the direction of its first words, and a table that of its header. */
function directionsOf(tokens: Token[]): Map<Token, Direction> {
  const directions = new Map<Token, Direction>();
  const open: Token[] = [];
  let head: string[] | undefined;
  const settle = (blocks: Token[], text: string): void => {
    const direction = directionOf(text);
    if (direction)
      for (const block of blocks) directions.set(block, directions.get(block) ?? direction);
  };
  for (const token of tokens) {
    if (token.nesting > 0) open.push(token);
    if (token.nesting < 0) open.pop();
    if (token.type === 'thead_open') head = [];
    if (token.type === 'thead_close') {
      settle(open, head?.join(' ') ?? '');
      head = undefined;
    }
    if (!token.children) continue;
    const text = token.children
      .map(({ type, content }) => (type === 'text' ? content : ' '))
      .join('');
    head?.push(text);
    // Rows have no direction of their own, or their columns would change places.
    const blocks = open.filter(({ tag }) => !/^t(?:r|head|body)$/.test(tag));
    settle(head ? blocks.slice(-1) : blocks, text);
  }
  return directions;
}
