import { inject, Injectable } from '@angular/core';
import type { WorktreeStatus } from '../../protocol/changes-api';
import { Dialogs } from '../common/dialogs';
import type { Remote } from '../servers/conversation-client';
import { hasCode } from '../servers/rest';
import { WorkspaceClient } from '../servers/workspace-client';
import { describeWorkspaceProblem } from './problem-words';

/** Removes a conversation's git worktree, once the user knows what that would discard. */
@Injectable({ providedIn: 'root' })
export class WorktreeRemoval {
  readonly #dialogs = inject(Dialogs);
  readonly #client = inject(WorkspaceClient);

  async run(conversation: Remote): Promise<void> {
    const header = $localize`Remove the worktree`;
    try {
      const status = await this.#client.worktree(conversation);
      const discard = status.uncommitted > 0;
      const action = discard ? $localize`Discard and remove` : $localize`Remove`;
      if (!(await this.#dialogs.confirm(header, consequencesOf(status), action))) return;
      await this.#client.removeWorktree(conversation, discard);
      void this.#dialogs.toast($localize`The worktree was removed`);
    } catch (error) {
      const kept = $localize`It was kept, because it holds work that would be lost.`;
      const words = hasCode(error, 'worktree_has_work') ? kept : describeWorkspaceProblem(error);
      await this.#dialogs.tell(header, words);
    }
  }
}

function consequencesOf({ uncommitted, unmerged, branch }: WorktreeStatus): string {
  return [
    uncommitted > 0 && $localize`Files that are not committed will be lost: ${uncommitted}:count:.`,
    unmerged > 0 && $localize`Its commits stay on the branch ${branch}:branch:.`,
    $localize`The conversation goes on in the folder that the worktree was made from.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
