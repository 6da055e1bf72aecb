import { inject, Injectable } from '@angular/core';
import { v4 as uuid } from 'uuid';
import type { Undo, UndoTarget } from '../../../protocol/changes-api';
import { Dialogs } from '../../common/dialogs';
import { ServerProblem } from '../../servers/rest';
import { WorkspaceClient } from '../../servers/workspace-client';
import type { Owner } from '../kept-reads';
import { describeWorkspaceProblem } from '../problem-words';
import { planWords, refusalWords } from './undo-words';

/**
 * Says what an undo will do, and does it once the user agrees. An undo never waits in an outbox,
 * because it would then change files at a moment that the user did not choose.
 */
@Injectable({ providedIn: 'root' })
export class Undoing {
  readonly #client = inject(WorkspaceClient);
  readonly #dialogs = inject(Dialogs);

  async run(owner: Owner, target: UndoTarget): Promise<void> {
    const redo = 'undo_id' in target;
    const action = redo ? $localize`Redo` : $localize`Undo`;
    try {
      const plan = await this.#client.previewUndo(owner, target);
      if (plan.files.length === 0)
        return await this.#dialogs.tell($localize`Nothing was changed`, refusalWords(plan));
      const header = redo ? $localize`Make these changes again?` : $localize`Undo these changes?`;
      if (!(await this.#dialogs.confirm(header, planWords(plan), action))) return;
      const undo = await this.#send(owner, target);
      if (!undo) return;
      if (undo.refused.length > plan.refused.length)
        return await this.#dialogs.tell(action, refusalWords(undo));
      void this.#dialogs.toast($localize`Done. The agent is told with your next message.`);
    } catch (error) {
      await this.#dialogs.tell($localize`Nothing was changed`, describeWorkspaceProblem(error));
    }
  }

  /** Every try has the same id, so the undo counts once. Undefined if the user gives up. */
  async #send(owner: Owner, target: UndoTarget): Promise<Undo | undefined> {
    const requestId = uuid();
    for (;;) {
      try {
        return await this.#client.undo(owner, target, requestId);
      } catch (error) {
        if (error instanceof ServerProblem && error.fromServer && error.reason !== 'server_error')
          throw error;
        const doubt = $localize`It may have been done. Trying again cannot do it twice.`;
        const message = `${describeWorkspaceProblem(error)} ${doubt}`;
        const [header, retry] = [$localize`Not confirmed`, $localize`Retry`];
        if (!(await this.#dialogs.confirm(header, message, retry, { destructive: false })))
          return undefined;
      }
    }
  }
}
