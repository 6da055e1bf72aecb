import { mkdir, open } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { FileDiff } from '../../../src/protocol/task-events.ts';
import { isWithin, wirePath } from '../../files/paths.ts';
import { Pacer } from '../../pacer.ts';
import type { Events } from '../../store/events.ts';
import type { Task } from '../../store/tasks.ts';
import { compareDeadline, hunksOf } from '../hunks.ts';
import { ChangeRecord, PATCH_FILE, type RecordedFile } from './change-record.ts';
import { SECTION } from './patch.ts';

interface Edits {
  readonly isNew: boolean;
  patch: string;
  added: number;
  removed: number;
}

/**
 * Writes a record from what the tasks' tools say that they changed, for when git cannot tell. A
 * file's edits follow one another, since a tool may give only fragments. Undefined if there are none.
 */
export async function writeToolRecord(
  folder: string,
  events: Events,
  tasks: readonly Task[],
  workFolder: string,
): Promise<ChangeRecord | undefined> {
  const byPath = new Map<string, Edits>();
  const pacer = new Pacer();
  for (const task of tasks) {
    for (const toolId of events.toolIds(task)) {
      const tool = events.tool(task, toolId);
      for (const diff of (tool?.status === 'done' && tool.diff) || []) {
        const file = resolve(workFolder, diff.path);
        const path = isWithin(workFolder, file) ? wirePath(workFolder, file) : diff.path;
        byPath.set(path, withEdit(byPath.get(path), diff));
        await pacer.pause();
      }
      await pacer.pause();
    }
  }
  if (byPath.size === 0) return undefined;

  await mkdir(folder, { recursive: true, mode: 0o700 });
  await using patchFile = await open(join(folder, PATCH_FILE), 'w');
  const files: RecordedFile[] = [];
  let size = 0;
  for (const [path, { isNew, patch, added, removed }] of byPath) {
    await patchFile.appendFile(patch);
    files.push({
      shown: { path, kind: isNew ? 'added' : 'modified', content: 'text', added, removed },
      span: [size, (size += Buffer.byteLength(patch))],
      changes: [],
    });
  }
  return await ChangeRecord.write(folder, files);
}

function withEdit(known: Edits | undefined, diff: FileDiff): Edits {
  const isNew = diff.old_text === undefined;
  const edits = known ?? { isNew, patch: `${SECTION}\n`, added: 0, removed: 0 };
  for (const { old_start, new_start, lines } of diff.hunks ?? hunksOf(diff, compareDeadline())) {
    edits.patch += [`@@ -${old_start} +${new_start} @@`, ...lines, ''].join('\n');
    edits.added += lines.filter((line) => line[0] === '+').length;
    edits.removed += lines.filter((line) => line[0] === '-').length;
  }
  return edits;
}
