import type { Hunk } from '../../../protocol/task-events';
import { revealedLine } from './revealed';

const BLOCK_ROWS = 100;

/** In a unified diff, this follows a line that does not end in a line feed. */
export const NO_NEWLINE = '\\ No newline at end of file';

/** One row of a diff. A `note` is a remark about the lines, and is not part of the file. */
export interface Row {
  readonly kind: 'added' | 'removed' | 'same' | 'note';
  /** The line number: in the old file for a removed line, and otherwise in the new file. */
  readonly number?: number;
  /** For a line of the file, this starts with `+`, `-` or a space. */
  readonly text: string;
}

/** One file's hunks, ready to show. */
export interface FileRows {
  readonly path: string;
  readonly added: number;
  readonly removed: number;
  /** The length of the longest line number. */
  readonly digits: number;
  /** The rows, in blocks that the browser lays out only as they come near the screen. */
  readonly blocks: readonly (readonly Row[])[];
}

/** Groups hunks by path, in the order in which the paths first appear. */
export function fileRowsOf(hunks: readonly Hunk[]): FileRows[] {
  const files = new Map<string, Row[]>();
  for (const hunk of hunks) {
    const rows = files.get(hunk.path) ?? [];
    files.set(hunk.path, rows);
    if (rows.length) rows.push({ kind: 'note', text: '⋯' });
    for (const row of rowsOf(hunk)) rows.push(row);
  }
  return [...files].map(([path, rows]) => ({
    path: revealedLine(path),
    added: rows.filter(({ kind }) => kind === 'added').length,
    removed: rows.filter(({ kind }) => kind === 'removed').length,
    digits: String(rows.reduce((most, { number = 0 }) => Math.max(most, number), 0)).length,
    blocks: Array.from({ length: Math.ceil(rows.length / BLOCK_ROWS) }, (_, at) =>
      rows.slice(at * BLOCK_ROWS, (at + 1) * BLOCK_ROWS),
    ),
  }));
}

function rowsOf({ lines, old_start: before, new_start: after }: Hunk): Row[] {
  return lines.map((line): Row => {
    if (line === NO_NEWLINE)
      return { kind: 'note', text: $localize`No newline at the end of the file` };
    const text = revealedLine(line);
    if (line.startsWith('+')) return { kind: 'added', number: after++, text };
    if (line.startsWith('-')) return { kind: 'removed', number: before++, text };
    if (line.startsWith('\\')) return { kind: 'note', text };
    before++;
    return { kind: 'same', number: after++, text };
  });
}
