import type { UndoPlan } from '../../../src/protocol/changes-api.ts';
import { hasBytes, isSameState, type FileChange } from '../file-change.ts';
import type { ChangeRecord } from '../records/change-record.ts';
import { BLOCKED, parentsOf, type WorkingFiles } from './working-files.ts';

export type Refusal = UndoPlan['refused'][number];

/** Steps that are taken together or not at all, such as those for the two names of a renamed file. */
export type Group = readonly FileChange[];

/** The steps that take a task's changes back, or with `redo` make them again. */
export function groupsOf({ files }: ChangeRecord, redo: boolean): Group[] {
  return files.map(({ changes }) =>
    redo ? changes : changes.map((step) => ({ ...step, before: step.after, after: step.before })),
  );
}

/** The steps that an undo lists. */
export function stepsOf(
  record: ChangeRecord,
  { files, redo }: Pick<UndoPlan, 'files'> & { redo: boolean },
): Group[] {
  const paths = new Set(files.map(({ path }) => path));
  return groupsOf(record, redo)
    .map((group) => group.filter(({ path }) => paths.has(path)))
    .filter((group) => group.length > 0);
}

/** Sorts steps into those that the files still allow, and those that they do not. */
export async function planOf(files: WorkingFiles, groups: readonly Group[]): Promise<UndoPlan> {
  // One step may clear the way for another, where a file and a folder have swapped places.
  const deleted = new Set(groups.flat().flatMap(({ path, after }) => (after ? [] : path)));
  const emptied = new Set([...deleted].flatMap(parentsOf));
  const willClear = (path: string): boolean =>
    emptied.has(path) || parentsOf(path).some((parent) => deleted.has(parent));

  const plan: UndoPlan = { files: [], refused: [] };
  for (const group of groups) {
    const reason = await obstacleOf(files, group, willClear);
    if (reason) plan.refused.push(...group.map(({ path }) => ({ path, reason })));
    else plan.files.push(...group.map((step) => ({ path: step.path, action: actionOf(step) })));
  }
  return plan;
}

async function obstacleOf(
  files: WorkingFiles,
  group: Group,
  willClear: (path: string) => boolean,
): Promise<Refusal['reason'] | undefined> {
  if (!group.every(isSupported)) return 'unsupported';
  // The task did not make this file, so it is not the undo's to delete.
  if (group.length === 1 && group[0]?.older) return 'unsupported';
  let isUntouched = true;
  let isDone = true;
  for (const { path, before, after } of group) {
    const found = await files.stateOf(path);
    isUntouched &&= isSameState(found, before) || (found === BLOCKED && !before && willClear(path));
    isDone &&= isSameState(found === BLOCKED ? undefined : found, after);
  }
  if (isUntouched) return undefined;
  return isDone ? 'already_undone' : 'changed';
}

/** A name with the replacement character was not UTF-8, and cannot be written back. */
function isSupported({ path, before, after }: FileChange): boolean {
  return !path.includes('\ufffd') && [before, after].every((state) => !state || hasBytes(state));
}

function actionOf({ before, after }: FileChange): UndoPlan['files'][number]['action'] {
  if (!after) return 'delete';
  return before ? 'restore' : 'recreate';
}
