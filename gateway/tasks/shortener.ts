import type { Hunk } from '../../src/protocol/task-events.ts';
import { keepEndLines, keepEnds, leftOut } from '../text/shorten.ts';

/** If each file's share would be smaller than this, whole files are left out instead. */
const MIN_FILE_CHARS = 400;

/** One line of a hunk, with its place in both files. An empty hunk has one row with no line. */
interface Row extends Omit<Hunk, 'lines'> {
  readonly hunk: Hunk;
  readonly line?: string;
}

/** Shortens texts and hunks to about `limit` characters each, keeping their heads and tails. */
export class Shortener {
  /** Whether it has left anything out. */
  truncated = false;
  readonly #limit: number;

  constructor(limit: number) {
    this.#limit = limit;
  }

  text(text: string | undefined): string | undefined {
    if (text === undefined || text.length <= this.#limit) return text;
    this.truncated = true;
    return keepEndLines(text, this.#limit);
  }

  /** The largest files are cut first, so that they cannot crowd out a small change to another. */
  hunks(hunks: Hunk[]): Hunk[] {
    if (sizeOf(hunks) <= this.#limit) return hunks;
    this.truncated = true;
    const files = [...Map.groupBy(hunks, ({ path }) => path).values()];
    const share = fairShare(files.map(sizeOf), this.#limit);
    if (share < MIN_FILE_CHARS) return headAndTail(hunks, this.#limit);
    return files.flatMap((file) => (sizeOf(file) <= share ? file : headAndTail(file, share)));
  }
}

function sizeOf(hunks: readonly Hunk[]): number {
  let size = 0;
  for (const { path, lines } of hunks) {
    size += path.length;
    for (const line of lines) size += line.length + 1;
  }
  return size;
}

/** The largest size to which the sizes can be capped so that together they fit in `total`. */
function fairShare(sizes: readonly number[], total: number): number {
  let left = total;
  for (const [at, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - at));
    if (size > share) return share;
    left -= size;
  }
  return total;
}

function headAndTail(hunks: readonly Hunk[], limit: number): Hunk[] {
  const rows = hunks.flatMap((hunk) => rowsOf(hunk, Math.floor(limit / 8)));
  const fitting = (from: readonly Row[]): number => {
    let size = 0;
    const past = from.findIndex(({ hunk, path, line = '' }, at) => {
      size += line.length + 1 + (from[at - 1]?.hunk === hunk ? 0 : path.length);
      return size > limit / 2;
    });
    return past < 0 ? from.length : past;
  };
  const head = rows.slice(0, fitting(rows));
  const rest = rows.slice(head.length);
  const skipped = rest.length - fitting(rest.toReversed());
  const [firstSkipped] = rest;
  if (!firstSkipped || skipped === 0) return hunksOfRows(rows);
  head.push({ ...firstSkipped, line: ` ${leftOut(skipped, 'lines')}` });
  return [...hunksOfRows(head), ...hunksOfRows(rest.slice(skipped))];
}

function rowsOf(hunk: Hunk, lineChars: number): Row[] {
  const { path, lines } = hunk;
  let { old_start, new_start } = hunk;
  if (lines.length === 0) return [{ hunk, path, old_start, new_start }];
  return lines.map((line) => {
    const row = { hunk, path, old_start, new_start, line: shortLine(line, lineChars) };
    if (line[0] === ' ' || line[0] === '-') old_start++;
    if (line[0] === ' ' || line[0] === '+') new_start++;
    return row;
  });
}

function shortLine(line: string, endChars: number): string {
  if (line.length <= 3 * endChars) return line;
  return keepEnds(line, endChars, leftOut(line.length - 2 * endChars));
}

function hunksOfRows(rows: readonly Row[]): Hunk[] {
  const hunks: Hunk[] = [];
  for (const [at, { hunk, line, ...place }] of rows.entries()) {
    if (rows[at - 1]?.hunk !== hunk) hunks.push({ ...place, lines: [] });
    if (line !== undefined) hunks.at(-1)?.lines.push(line);
  }
  return hunks;
}
