import { inject, Injectable } from '@angular/core';
import { copyOutline, createOutline, refreshOutline, shareSocialOutline } from 'ionicons/icons';
import { Dialogs, type Action } from '../common/dialogs';
import { describeProblem } from '../common/problems';
import { Sharing } from '../common/sharing';
import { MessageRepository } from '../storage/message-repository';
import type { Message } from '../storage/records';
import { ChatStreamCoordinator } from '../tasks/chat-stream-coordinator';
import { ChatStreamLauncher } from '../tasks/chat-stream-launcher';
import { Inbox } from './inbox';

/** What the user can do with a message. */
@Injectable({ providedIn: 'root' })
export class MessageActions {
  readonly #dialogs = inject(Dialogs);
  readonly #sharing = inject(Sharing);
  readonly #inbox = inject(Inbox);
  readonly #launcher = inject(ChatStreamLauncher);
  readonly #coordinator = inject(ChatStreamCoordinator);
  readonly #messages = inject(MessageRepository);
  #launching = false;

  copy({ text }: Message): void {
    this.#sharing.copy(text);
  }

  async runAgain(message: Message): Promise<void> {
    // A double tap is one wish.
    if (this.#launching) return;
    this.#launching = true;
    await this.#launcher
      .runAgain(message)
      .catch((error: unknown) => void this.#dialogs.toast(describeProblem(error)));
    this.#launching = false;
  }

  async offer(message: Message): Promise<void> {
    const { text, attachments, role, conversationId, ordinal } = message;
    const earlier =
      role === 'user' ? [message] : await this.#messages.page(conversationId, 100, ordinal);
    const asked = earlier.findLast((each) => each.role === 'user');
    const mayRun = asked?.outcome?.kind === 'abandoned' || asked?.outcome?.kind === 'discarded';
    const ended = asked && !mayRun && !this.#coordinator.work().tasks.has(asked.id);
    const actions: (Action | false | undefined)[] = [
      { text: $localize`Copy`, icon: copyOutline, run: () => this.copy(message) },
      this.#sharing.canShare && {
        text: $localize`Share`,
        icon: shareSocialOutline,
        run: () => this.#sharing.share(text),
      },
      role === 'user' && {
        text: $localize`Edit and send again`,
        icon: createOutline,
        run: () => this.#inbox.shared.set({ text, attachments, refused: [] }),
      },
      ended && {
        text: $localize`Run again`,
        icon: refreshOutline,
        run: () => this.runAgain(asked),
      },
    ];
    await this.#dialogs.choose(actions.filter((action) => !!action));
  }
}
