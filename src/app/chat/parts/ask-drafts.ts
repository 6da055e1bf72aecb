import { Injectable, signal, type WritableSignal } from '@angular/core';
import type { Choice } from '../../storage/reply-part';
import type { TaskView } from '../../tasks/engine/task-view';
import type { Entries } from './ask-fields';

/** An answer that the user has not sent yet. */
export interface AskDraft {
  /** What is chosen for each question. */
  readonly choices: WritableSignal<readonly Choice[]>;
  /** What is in the form, if the ask has one. */
  readonly entries: WritableSignal<Entries>;
}

/**
 * Keeps unsent answers while the app runs. A card cannot, since it is drawn anew when its reply is
 * fetched again, and when the user comes back from another conversation.
 */
@Injectable({ providedIn: 'root' })
export class AskDrafts {
  readonly #drafts = new Map<string, AskDraft>();

  of({ serverId, askStream }: TaskView, askId: string): AskDraft {
    const key = JSON.stringify([serverId, askStream, askId]);
    const draft = this.#drafts.get(key) ?? { choices: signal([]), entries: signal(new Map()) };
    this.#drafts.set(key, draft);
    return draft;
  }
}
