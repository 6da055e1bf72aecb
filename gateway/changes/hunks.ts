import { parsePatch } from 'jsdiff';
import type { FileDiff, Hunk } from '../../src/protocol/task-events.ts';
import { align } from './align.ts';
import { foldLongLines } from './long-lines.ts';

const CONTEXT_LINES = 3;
const NO_NEWLINE = '\\ No newline at end of file';
/** Comparing is limited because it blocks the gateway's only thread. */
const COMPARE_MS = 50;

/** One deadline is shared by all the files of a tool call. */
export const compareDeadline = (): number => Date.now() + COMPARE_MS;

/** Compares a file's two sides. If they are equal, one hunk with no lines still names the file. */
export function hunksOf({ path, old_text = '', new_text }: FileDiff, deadline: number): Hunk[] {
  const aligned = align(linesOf(old_text), linesOf(new_text), deadline);
  const shown = new Uint8Array(aligned.length);
  for (const [at, line] of aligned.entries()) {
    if (line[0] !== ' ') shown.fill(1, Math.max(at - CONTEXT_LINES, 0), at + CONTEXT_LINES + 1);
  }
  // A fragment seldom ends in a newline, so a missing one is noted only when that is a change.
  const endChanges = old_text && new_text && old_text.endsWith('\n') !== new_text.endsWith('\n');

  const hunks: Hunk[] = [];
  let lines: string[] = [];
  let old_start = 1;
  let new_start = 1;
  for (const [at, line] of aligned.entries()) {
    if (shown[at]) {
      if (!shown[at - 1]) hunks.push({ path, old_start, new_start, lines: (lines = []) });
      if (line.endsWith('\n')) lines.push(line.slice(0, -1));
      else lines.push(line, ...(endChanges ? [NO_NEWLINE] : []));
    }
    if (line[0] !== '+') old_start++;
    if (line[0] !== '-') new_start++;
  }
  return foldedOrEmpty(path, hunks, deadline);
}

/** Parses a unified diff. Returns undefined for other text, or if a file is renamed or removed. */
export function hunksOfPatch(patch: string, deadline: number): Hunk[] | undefined {
  if (!/^(Index:|---) /.test(patch)) return undefined;
  try {
    const files = parsePatch(patch);
    if (files.some((file) => !file.newFileName || file.newFileName !== file.oldFileName)) {
      return undefined;
    }
    return files.flatMap(({ newFileName: path, hunks }) =>
      foldedOrEmpty(
        path,
        hunks.map(({ oldStart, newStart, lines }) => ({
          path,
          old_start: oldStart,
          new_start: newStart,
          lines: lines.map((line) => line || ' '),
        })),
        deadline,
      ),
    );
  } catch {
    return undefined;
  }
}

/** The lines of one side of some hunks, as a text. */
export function sideOf(hunks: readonly Hunk[], mark: '-' | '+'): string {
  return hunks
    .flatMap(({ lines }) => lines)
    .flatMap((line, at, all) =>
      line[0] === ' ' || line[0] === mark
        ? line.slice(1) + (all[at + 1] === NO_NEWLINE ? '' : '\n')
        : [],
    )
    .join('');
}

/** Hunks as plain text, under the names of their files. */
export function textOfHunks(hunks: readonly Hunk[]): string {
  return hunks
    .map(({ path, old_start, new_start, lines }, at) => {
      // A carriage return cannot be seen, which matters when only some of the lines have one.
      const mixed = lines.some((line) => line !== NO_NEWLINE && !line.endsWith('\r'));
      return [
        ...(hunks[at - 1]?.path === path ? [] : [path]),
        lines.length ? `@@ -${old_start} +${new_start} @@` : '(no lines change)',
        ...lines.map((line) => line.replace(/\r$/, mixed ? '␍' : '')),
      ].join('\n');
    })
    .join('\n');
}

/** Each line keeps its line end, so that a change to the line end alone is seen. */
function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function foldedOrEmpty(path: string, hunks: Hunk[], deadline: number): Hunk[] {
  if (hunks.length === 0) return [{ path, old_start: 1, new_start: 1, lines: [] }];
  return hunks.map((hunk) => ({ ...hunk, lines: foldLongLines(hunk.lines, deadline) }));
}
