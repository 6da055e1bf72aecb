import { inject, Injectable } from '@angular/core';
import { downloadOutline, pencilOutline, pinOutline, trashOutline } from 'ionicons/icons';
import { Dialogs } from '../common/dialogs';
import { Sharing } from '../common/sharing';
import { MessageRepository } from '../storage/message-repository';
import type { Conversation } from '../storage/records';
import { ConversationControls } from '../tasks/view/conversation-controls';
import { toMarkdown } from './export';

/** What the user can do with a conversation. */
@Injectable({ providedIn: 'root' })
export class ConversationActions {
  readonly #dialogs = inject(Dialogs);
  readonly #sharing = inject(Sharing);
  readonly #controls = inject(ConversationControls);
  readonly #messages = inject(MessageRepository);

  showMenu(conversation: Conversation): Promise<void> {
    const { id, pinned, title } = conversation;
    return this.#dialogs.choose(
      [
        { text: $localize`Rename`, icon: pencilOutline, run: () => this.#rename(conversation) },
        {
          text: pinned ? $localize`Unpin` : $localize`Pin`,
          icon: pinOutline,
          run: () => this.#controls.pin(conversation, !pinned),
        },
        {
          text: $localize`Export as Markdown`,
          icon: downloadOutline,
          run: async () =>
            this.#sharing.saveMarkdown(title, toMarkdown(title, await this.#messages.from(id))),
        },
        {
          text: $localize`Delete`,
          icon: trashOutline,
          destructive: true,
          run: () => this.#delete(conversation),
        },
      ],
      title,
    );
  }

  async #rename(conversation: Conversation): Promise<void> {
    const title = await this.#dialogs.prompt($localize`Title`, conversation.title);
    if (title) await this.#controls.rename(conversation, title);
  }

  async #delete(conversation: Conversation): Promise<void> {
    await this.#controls.remove(conversation);
    const undone = await this.#dialogs.toast($localize`Deleted from this device`, $localize`Undo`);
    await (undone ? this.#controls.restore(conversation) : this.#controls.erase(conversation));
  }
}
