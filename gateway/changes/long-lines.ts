import { align, sharedEnds } from './align.ts';

/** Nobody finds a change in a line that is longer than this, such as a minified file. */
const LONG_CHARS = 2000;
/** What is kept on each side of a change within such a line. */
const CONTEXT_CHARS = 100;

/** A hunk's lines, with what does not change in its very long lines folded away. */
export function foldLongLines(lines: readonly string[], deadline: number): string[] {
  const folded = lines.map((line) =>
    line.length > LONG_CHARS && line[0] === ' ' ? ` ${fold(line.slice(1)).toWellFormed()}` : line,
  );
  // The nth long line that a change removes is compared with the nth that it adds.
  let removed: number[] = [];
  let paired = 0;
  for (const [at, line] of lines.entries()) {
    if (line[0] === ' ') [removed, paired] = [[], 0];
    if (line.length <= LONG_CHARS) continue;
    if (line[0] === '-') removed.push(at);
    const partner = line[0] === '+' ? removed[paired++] : undefined;
    if (partner === undefined) continue;
    const before = lines[partner]?.slice(1) ?? '';
    [folded[partner], folded[at]] = foldPair(before, line.slice(1), deadline);
  }
  return folded;
}

function foldPair(before: string, after: string, deadline: number): [string, string] {
  const [head, tail] = sharedEnds(before, after);
  const piecesOf = (line: string): string[] => [
    line.slice(0, head),
    ...line.slice(head, line.length - tail).split(/(?<=[,; ])/),
    line.slice(line.length - tail),
  ];
  const sides = { '-': '-', '+': '+' };
  let unchanged = '';
  const keepUnchanged = (): void => {
    sides['-'] += fold(unchanged);
    sides['+'] += fold(unchanged);
    unchanged = '';
  };
  for (const piece of align(piecesOf(before), piecesOf(after), deadline)) {
    const mark = piece[0];
    if (mark === '-' || mark === '+') {
      keepUnchanged();
      sides[mark] += piece.slice(1);
    } else {
      unchanged += piece.slice(1);
    }
  }
  keepUnchanged();
  return [sides['-'].toWellFormed(), sides['+'].toWellFormed()];
}

function fold(unchanged: string): string {
  const hidden = unchanged.length - 2 * CONTEXT_CHARS;
  if (hidden < CONTEXT_CHARS) return unchanged;
  const note = `[… ${hidden.toLocaleString('en')} unchanged characters …]`;
  return unchanged.slice(0, CONTEXT_CHARS) + note + unchanged.slice(-CONTEXT_CHARS);
}
