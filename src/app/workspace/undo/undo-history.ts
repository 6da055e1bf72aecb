import { computed, inject, Injectable } from '@angular/core';
import { UndoList, type Undo } from '../../../protocol/changes-api';
import { conversationPath } from '../../servers/conversation-client';
import { ConversationTimeline } from '../../tasks/view/conversation-timeline';
import { KeptReads } from '../kept-reads';
import { PanelRoute } from '../panel-route';
import { Reading } from '../reading';

/** The open conversation's undos, from whichever device. */
@Injectable()
export class UndoHistory {
  readonly #reads = inject(KeptReads);
  readonly #route = inject(PanelRoute);
  readonly #chat = inject(ConversationTimeline);
  readonly #revision = computed(() => this.#chat.conversation()?.listed?.undo_rev);
  readonly #hasAny = computed(() => this.#revision() !== undefined);
  readonly #reading = new Reading(() => {
    const owner = this.#route.owner();
    if (!owner || !this.#hasAny()) return undefined;
    return this.#reads.latest(owner, `${conversationPath(owner)}/undos`, UndoList);
  }, this.#revision);

  /** Maps each of a task's files that stands undone to the undo that did it, oldest first. */
  undoneIn(taskId?: string): Map<string, Undo> {
    const undone = new Map<string, Undo>();
    for (const undo of this.#reading.value()?.undos ?? []) {
      for (const { path } of undo.task_id === taskId ? undo.files : []) {
        undone.delete(path);
        if (!undo.redo) undone.set(path, undo);
      }
    }
    return undone;
  }
}
