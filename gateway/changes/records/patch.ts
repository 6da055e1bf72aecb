import { createReadStream } from 'node:fs';
import type { HunkPage } from '../../../src/protocol/changes-api.ts';
import type { Hunk } from '../../../src/protocol/task-events.ts';
import { HttpError } from '../../errors.ts';
import { linesOf } from './lines.ts';

/** Each file's part of a patch starts so. No line of a hunk does, since those start with a mark. */
export const SECTION = 'diff --git ';
const HUNK = /^@@ -(\d+)(,\d+)? \+(\d+)(,\d+)? @@/;

/** A range of bytes, without its end. */
export type Span = readonly [start: number, end: number];

export interface PageSize {
  readonly lines: number;
  readonly bytes: number;
}

/** The offset of each file's part of a patch, and last the patch's size. */
export async function sectionsOf(patch: string): Promise<number[]> {
  const mark = `\n${SECTION}`;
  const offsets: number[] = [];
  let tail = '\n';
  let size = 0;
  for await (const chunk of createReadStream(patch, 'latin1')) {
    const text = tail + chunk;
    for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) {
      offsets.push(size - tail.length + at + 1);
    }
    size += chunk.length;
    tail = text.slice(1 - mark.length);
  }
  return [...offsets, size];
}

/** Reads one page of a file's hunks. A cursor holds a place in the patch, so every page costs the same. */
export async function readHunks(
  patch: string,
  path: string,
  [first, end]: Span,
  size: PageSize,
  cursor?: string,
): Promise<HunkPage> {
  const [start = first, ...numbers] = cursor?.split('.').map(Number) ?? [];
  if (start < first || start >= end)
    throw new HttpError(400, 'bad_request', 'This cursor is not of this file');
  let [oldLine = 1, newLine = 1] = numbers;
  let inHeader = cursor === undefined;
  let hunk: Hunk | undefined;
  let count = 0;
  const hunks: Hunk[] = [];

  const chunks = createReadStream(patch, { start, end: end - 1 });
  for await (const { text, offset } of linesOf(chunks, start)) {
    const head = HUNK.exec(text);
    if (head) {
      // A side with no lines is numbered by the line before it.
      oldLine = Number(head[1]) + Number(head[2] === ',0');
      newLine = Number(head[3]) + Number(head[4] === ',0');
      hunk = undefined;
      inHeader = false;
      continue;
    }
    inHeader ||= text.startsWith(SECTION);
    if (inHeader) continue;

    const mark = text[0];
    const isFull = count >= size.lines || offset - start >= size.bytes;
    if (isFull && mark !== '\\') return { hunks, next: `${offset}.${oldLine}.${newLine}` };
    if (!hunk) hunks.push((hunk = { path, old_start: oldLine, new_start: newLine, lines: [] }));
    hunk.lines.push(text);
    count++;
    if (mark === ' ' || mark === '-') oldLine++;
    if (mark === ' ' || mark === '+') newLine++;
  }
  return { hunks };
}
