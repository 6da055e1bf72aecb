import { inject, Injectable, signal } from '@angular/core';
import { filter, firstValueFrom } from 'rxjs';
import { AppVisibility } from '../../lifecycle/app-visibility';
import { MessageRepository } from '../../storage/message-repository';
import { ChatStreamCoordinator } from '../../tasks/engine/chat-stream-coordinator';
import { TaskControls } from '../../tasks/engine/task-controls';
import type { FollowUp } from '../../tasks/view/timeline-item';
import { MessageActions } from '../message-actions';
import { isWithdrawn } from './ending-words';

/**
 * Edits a queued message by withdrawing it. Its text reaches the composer only once it is certain never
 * to run, so the edit cannot run as well as the original.
 */
@Injectable({ providedIn: 'root' })
export class QueueEditor {
  readonly #controls = inject(TaskControls);
  readonly #coordinator = inject(ChatStreamCoordinator);
  readonly #messages = inject(MessageRepository);
  readonly #actions = inject(MessageActions);
  readonly #visibility = inject(AppVisibility);
  readonly #awaited = signal<readonly string[]>([]);

  /** The ids of the messages whose withdrawal an edit waits for. */
  readonly awaited = this.#awaited.asReadonly();

  /** If the user has left the conversation by then, the withdrawn message has an Edit of its own. */
  async edit({ message: { id, conversationId }, task }: FollowUp): Promise<void> {
    if (this.awaited().includes(id)) return;
    this.#awaited.update((ids) => [...ids, id]);
    await this.#controls.withdraw(task);
    await firstValueFrom(this.#coordinator.work$.pipe(filter(({ tasks }) => !tasks.has(id))));
    this.#awaited.update((ids) => ids.filter((each) => each !== id));
    const message = await this.#messages.get(conversationId, id);
    if (
      message &&
      isWithdrawn(message.outcome) &&
      this.#visibility.conversationId() === conversationId
    )
      await this.#actions.edit(message);
  }
}
