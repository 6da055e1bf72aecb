import { structuredPatch } from 'jsdiff';
import type { FileDiff, Hunk } from '../../../protocol/task-events';
import { NO_NEWLINE } from './hunk-rows';

const CONTEXT_LINES = 3;

/** The time to find the smallest diff grows with the square of its edits, so it gives up here. */
const MOST_EDITS = 2000;

/** Compares a file's two sides. An unchanged file has no hunks. */
export function hunksOf({ path, old_text: before = '', new_text: after }: FileDiff): Hunk[] {
  const patch = structuredPatch('', '', before, after, '', '', {
    context: CONTEXT_LINES,
    maxEditLength: MOST_EDITS,
  });
  if (!patch) return [asOneHunk(path, linesOf(before), linesOf(after))];
  return patch.hunks.map(({ oldStart, newStart, lines }) => ({
    path,
    old_start: oldStart,
    new_start: newStart,
    lines,
  }));
}

/** The fallback for a huge change: all from the first changed line to the last counts as replaced. */
function asOneHunk(path: string, before: string[], after: string[]): Hunk {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const start = Math.max(0, head - CONTEXT_LINES);
  const lines = [
    ...signed(' ', before.slice(start, head)),
    ...signed('-', before.slice(head, before.length - tail)),
    ...signed('+', after.slice(head, after.length - tail)),
    ...signed(' ', after.slice(after.length - tail).slice(0, CONTEXT_LINES)),
  ];
  return { path, old_start: start + 1, new_start: start + 1, lines };
}

/** Splits a text into lines that keep their line feeds. */
function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function signed(sign: string, lines: string[]): string[] {
  return lines.flatMap((line) =>
    line.endsWith('\n') ? sign + line.slice(0, -1) : [sign + line, NO_NEWLINE],
  );
}
