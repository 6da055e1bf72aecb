import type { ChangesErrorCode } from '../../protocol/changes-api';
import { describeFetchProblem } from '../common/problems';
import { ServerProblem } from '../servers/rest';

/** Says why something could not be read from an agent's folder, or done in it. */
export function describeWorkspaceProblem(error: unknown): string {
  const words: Partial<Record<ChangesErrorCode | (string & {}), string>> = {
    unknown_file: $localize`There is no such file now.`,
    no_folder: $localize`The conversation's folder no longer exists.`,
    forbidden_path: $localize`This is outside the conversation's folder, so it cannot be opened here.`,
    no_snapshot: $localize`The server no longer has these changes.`,
    changes_moved: $localize`There are newer changes.`,
    folder_busy: $localize`A task is running in this folder. Stop it, or wait until it ends.`,
    too_large: $localize`This file is larger than 25 MB.`,
    no_worktree: $localize`The worktree has already been removed.`,
  };
  const code = error instanceof ServerProblem && error.fromServer ? error.taskCode : undefined;
  return code && Object.hasOwn(words, code) ? (words[code] ?? '') : describeFetchProblem(error);
}
