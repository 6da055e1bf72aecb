import type { Hunk } from '../../../protocol/task-events';

/** How many lines a tap reveals at each end of a gap. */
const STEP = 20;

/** Unchanged lines that are not shown. */
export interface Gap {
  readonly old_start: number;
  readonly new_start: number;
  /** `Infinity` at the end of a file whose length is not known yet. */
  readonly count: number;
}

/** Some lines to fetch. */
export type Stretch = Gap;

/** The hunks in order, with the gaps before, between and, up to line `total`, after them. */
export function withGaps(hunks: readonly Hunk[], total: number): (Hunk | Gap)[] {
  let next = { old_start: 1, new_start: 1 };
  const pieces: (Hunk | Gap)[] = [];
  const addGapTo = (line: number): void => {
    if (line > next.new_start) pieces.push({ ...next, count: line - next.new_start });
  };
  for (const hunk of hunks.toSorted(
    (a, b) => a.new_start - b.new_start || a.old_start - b.old_start,
  )) {
    addGapTo(hunk.new_start);
    pieces.push(hunk);
    const count = (sign: string): number =>
      hunk.lines.filter((line) => line[0] === ' ' || line[0] === sign).length;
    next = { old_start: hunk.old_start + count('-'), new_start: hunk.new_start + count('+') };
  }
  addGapTo(total + 1);
  return pieces;
}

/** What a tap on a gap reveals: all of a short one, or else the lines that touch a hunk. */
export function stretchesOf(gap: Gap, hasHunkBelow: boolean): Stretch[] {
  if (gap.count <= 2 * STEP) return [gap];
  const from = (skipped: number): Stretch => ({
    old_start: gap.old_start + skipped,
    new_start: gap.new_start + skipped,
    count: STEP,
  });
  const top = gap.new_start > 1 || !hasHunkBelow ? [from(0)] : [];
  return hasHunkBelow ? [...top, from(gap.count - STEP)] : top;
}

/** Whether the file may go on below its last hunk. Git gives three lines of context where there are any. */
export function mayGoOn(last?: Hunk): boolean {
  return !!last && last.lines.length >= 3 && last.lines.slice(-3).every((line) => line[0] === ' ');
}
