import { isSameState, type FileChange } from '../file-change.ts';
import type { ChangeRecord } from '../records/change-record.ts';
import type { Group, Refusal } from './plan.ts';
import { BLOCKED, type WorkingFiles } from './working-files.ts';

/**
 * Takes the steps of an undo, and returns those that it could not. It is safe to repeat after a
 * crash. A file is replaced only while it is exactly what the record holds, so nothing is ever lost.
 */
export async function applySteps(
  files: WorkingFiles,
  record: ChangeRecord,
  groups: readonly Group[],
  closed: AbortSignal,
): Promise<Refusal[]> {
  const refused: Refusal[] = [];
  // Deletions go first, since they may clear the way.
  const steps = groups.flat().sort((a, b) => Number(!!a.after) - Number(!!b.after));
  for (const step of steps) {
    closed.throwIfAborted();
    const reason = await take(files, record, step).catch(() => 'failed' as const);
    if (reason) refused.push({ path: step.path, reason });
  }
  return refused;
}

async function take(
  files: WorkingFiles,
  record: ChangeRecord,
  { path, before, after }: FileChange,
): Promise<'changed' | undefined> {
  // The bytes are fetched first, so that as little time as can be passes after the check.
  const bytes = after && (await record.bytes(after));
  const found = await files.stateOf(path);
  if (isSameState(found === BLOCKED ? undefined : found, after)) return undefined;
  if (!isSameState(found, before)) return 'changed';
  await (after && bytes ? files.write(path, after, bytes) : files.remove(path));
  return undefined;
}
