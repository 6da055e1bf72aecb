import { diffWordsWithSpace } from 'jsdiff';
import type { CodeLine, Run } from './code-lines';

/** The comparison is quadratic, so it gives up past these. */
const MOST = { chars: 4000, edits: 200 };
/** If less than this share of the shorter side stays, marks would only be noise. */
const LEAST_KEPT = 0.4;

/** A range of a line's characters, without its end. */
export type Range = readonly [start: number, end: number];

/** For each replaced line of a run, the words that differ from the other side. */
export function wordMarksOf(run: Run): Map<CodeLine, Range[]> {
  const removed = run.filter(({ kind }) => kind === 'removed');
  const added = run.filter(({ kind }) => kind === 'added');
  if (removed.length !== added.length) return new Map(compare(removed, added));
  return new Map(removed.flatMap((line, at) => compare([line], added.slice(at, at + 1))));
}

function compare(removed: Run, added: Run): [CodeLine, Range[]][] {
  const [before = '', after = ''] = [removed, added].map((side) =>
    side.map(({ text }) => text).join('\n'),
  );
  if (!before || !after || before.length + after.length > MOST.chars) return [];
  const changes = diffWordsWithSpace(before, after, { maxEditLength: MOST.edits }) ?? [];
  const kept = changes.flatMap((each) => (each.added || each.removed ? [] : each.value)).join('');
  const inked = (text: string): number => text.replace(/\s/g, '').length;
  if (!kept || inked(kept) < LEAST_KEPT * Math.min(inked(before), inked(after))) return [];

  const marksIn = (lines: Run, own: 'removed' | 'added'): [CodeLine, Range[]][] => {
    const marks = lines.map((line): [CodeLine, Range[]] => [line, []]);
    let [row, column] = [0, 0];
    for (const change of changes.filter((each) => each[own] || !(each.added || each.removed))) {
      for (const [at, piece] of change.value.split('\n').entries()) {
        if (at > 0) [row, column] = [row + 1, 0];
        if (change[own] && piece) marks[row]?.[1].push([column, column + piece.length]);
        column += piece.length;
      }
    }
    return marks;
  };
  return [...marksIn(removed, 'removed'), ...marksIn(added, 'added')];
}
