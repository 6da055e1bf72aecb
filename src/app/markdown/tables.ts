import type { MarkdownIt, StateBlock, StateCore, Token } from 'markdown-it';
import { formulaAt } from './formula';
import { standardRule } from './standard-rule';

/** Replaces a `|` that does not separate cells. markdown-it removes NULs first, so none can clash. */
const KEPT_PIPE = '\0';
const PIPE = /(?<!\\)\|/g;
/** A cell with more characters than this may wrap. */
const SHORT_CELL_CHARS = 14;
const LINE_BREAK = /\s*<br\s*\/?>\s*/i;

/** Reads tables as models write them: with pipes in code and formulas, with surplus cells, and with `<br>`. */
export function parseTables(md: MarkdownIt): void {
  const table = standardRule('table');
  const masked = new WeakMap<StateBlock, string>();
  md.block.ruler.at(
    'table',
    (state, start, end, silent) => {
      const { src, tokens } = state;
      const first = tokens.length;
      state.src = masked.get(state) ?? src.replace(/^.*$/gm, maskPipes);
      masked.set(state, state.src);
      const found = table(state, start, end, silent);
      if (found) restoreCells(state, tokens.slice(first));
      state.src = src;
      return found;
    },
    { alt: ['paragraph', 'reference'] },
  );
  md.core.ruler.after('inline', 'cell_breaks', breakLinesInCells);
  md.core.ruler.after('inline', 'cell_widths', markLongCells);
}

function maskPipes(line: string): string {
  if (!line.includes('|')) return line;
  let result = '';
  for (const { 0: found, index } of line.matchAll(/(?<!`)(`+)[^`]+\1|\$|\\./g)) {
    if (index < result.length) continue;
    const span = found.startsWith('`') ? found : formulaAt(line, index)?.source;
    if (span) result += line.slice(result.length, index) + span.replace(PIPE, KEPT_PIPE);
  }
  return result + line.slice(result.length);
}

/** Restores the masked pipes, and adds a row's surplus cells to its last, or they would be dropped. */
function restoreCells({ src, bMarks, tShift, eMarks }: StateBlock, tokens: Token[]): void {
  let cells: Token[] = [];
  let line = 0;
  for (const token of tokens) {
    if (token.type === 'tr_open') [cells, line] = [[], token.map?.[0] ?? 0];
    if (token.type === 'inline') cells.push(token);
    if (token.type !== 'tr_close') continue;
    const row = src.slice((bMarks[line] ?? 0) + (tShift[line] ?? 0), eMarks[line]);
    const surplus = row.replace(/^\|/, '').split(PIPE).slice(cells.length);
    const rest = surplus.map((cell) => cell.trim()).filter(Boolean);
    for (const cell of cells) {
      const parts = cell === cells.at(-1) ? [cell.content, ...rest] : [cell.content];
      cell.content = parts.join(' | ').replaceAll(KEPT_PIPE, '|');
    }
  }
}

/** Turns `<br>` in a cell into a line break. A cell with nothing else shows the tag as text. */
function breakLinesInCells({ tokens, Token }: StateCore): void {
  for (const [at, cell] of tokens.entries()) {
    if (!/^t[dh]_open$/.test(tokens[at - 1]?.type ?? '')) continue;
    if (!cell.children || !cell.content.replace(LINE_BREAK, '')) continue;
    cell.children = cell.children.flatMap((child) => {
      if (child.type !== 'text') return child;
      const { level } = child;
      return child.content
        .split(LINE_BREAK)
        .flatMap((content, index) => [
          ...(index ? [Object.assign(new Token('hardbreak', 'br', 0), { level })] : []),
          Object.assign(new Token('text', '', 0), { content, level }),
        ]);
    });
  }
}

/** A browser narrows a column to its longest word, or in Chinese to one character, before it scrolls. */
function markLongCells({ tokens }: StateCore): void {
  for (const [at, token] of tokens.entries()) {
    const isCell = token.type === 'td_open' || token.type === 'th_open';
    if (isCell && (tokens[at + 1]?.content.length ?? 0) > SHORT_CELL_CHARS)
      token.attrSet('class', 'long');
  }
}
