import type { MarkdownIt, StateBlock, StateInline, Token } from 'markdown-it';
import { formulaAt, isProse, type Formula } from './formula';

const MOST_LINES = 60;
const OPENING = /^(?:\$\$|\\\[|\\begin\{(?:equation|align|gather)\*?\})/;

/** Parses TeX into `maths` tokens, whose `markup` is `display` or `inline` and `info` is the source. */
export function parseMaths(md: MarkdownIt): void {
  md.inline.ruler.before('escape', 'maths', inlineMaths);
  md.block.ruler.before('fence', 'maths_block', blockMaths, { alt: ['paragraph'] });
}

function inlineMaths(state: StateInline, silent: boolean): boolean {
  const first = state.src[state.pos];
  const formula =
    (first === '$' || first === '\\') && formulaAt(state.src, state.pos, state.posMax);
  if (!formula) return false;
  if (!silent) fill(state.push('maths', '', 0), formula);
  state.pos += formula.source.length;
  return true;
}

/** Parses a formula of several lines, so that a line starting with `=` or `-` is not read as markdown. */
function blockMaths(state: StateBlock, start: number, end: number, silent: boolean): boolean {
  const line = (at: number): string =>
    state.src.slice((state.bMarks[at] ?? 0) + (state.tShift[at] ?? 0), state.eMarks[at]).trimEnd();
  const opening = OPENING.exec(line(start))?.[0];
  if (!opening) return false;
  const closing = opening.replace('[', ']').replace('begin', 'end');
  if (line(start).includes(closing, opening.length)) return false;
  let last = start + 1;
  while (last < Math.min(end, start + MOST_LINES) && line(last) && !line(last).includes(closing))
    last++;
  if (last >= end || !line(last).endsWith(closing)) return false;

  const source = state.getLines(start, last + 1, state.blkIndent, false).trim();
  const tex = opening.includes('begin') ? source : source.slice(2, -2);
  const ownLines = line(start) === opening && line(last) === closing;
  if (ownLines ? isProse(tex) && !tex.includes('\\') : !/\\[A-Za-z]/.test(tex)) return false;
  if (silent) return true;
  const token = state.push('maths', '', 0);
  fill(token, { source, tex, display: true });
  Object.assign(token, { block: true, map: [start, last + 1] });
  state.line = last + 1;
  return true;
}

function fill(token: Token, { source, tex, display }: Formula): void {
  Object.assign(token, { content: tex, info: source, markup: display ? 'display' : 'inline' });
}
