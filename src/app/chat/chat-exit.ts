import { effect, inject, Injectable, untracked } from '@angular/core';
import { v4 as uuid } from 'uuid';
import { Dialogs } from '../common/dialogs';
import { Navigation } from '../common/navigation';
import { Servers } from '../servers/servers';
import { DraftRepository } from '../storage/draft-repository';
import type { Conversation } from '../storage/records';
import { ConversationControls } from '../tasks/view/conversation-controls';
import { ConversationList } from '../tasks/view/conversation-list';
import { ConversationTimeline } from '../tasks/view/conversation-timeline';
import { ComposerDraft } from './composer/composer-draft';

/** Leaves a chat that can no longer be shown, and takes along what the user has not sent. */
@Injectable()
export class ChatExit {
  readonly #chat = inject(ConversationTimeline);
  readonly #draft = inject(ComposerDraft);
  readonly #drafts = inject(DraftRepository);
  readonly #list = inject(ConversationList);
  readonly #controls = inject(ConversationControls);
  readonly #servers = inject(Servers);
  readonly #navigation = inject(Navigation);
  readonly #dialogs = inject(Dialogs);

  /** Opens a new chat whenever the page's conversation is deleted, or its user signs out. */
  watch(pageId: () => string): void {
    // An erased conversation leaves no record, so only this tells it from a chat that has not begun.
    let shown: Conversation | undefined;
    effect(() => {
      const id = pageId();
      if (this.#chat.id() !== id) return;
      const before = shown?.id === id ? shown : undefined;
      const now = this.#chat.conversation();
      shown = this.#list.byId().get(id)?.conversation;
      if (shown || (!now && !before && this.#hasSignedInOwner(id))) return;
      // A deletion on this device first hides the conversation, so that it can be undone.
      const deletedElsewhere = before && !before.gone && (!now || now.gone);
      untracked(() => (deletedElsewhere ? this.#leaveDeleted(before) : this.#leave()));
    });
  }

  /** Opens a new chat whose composer holds what is left of a conversation that was deleted elsewhere. */
  async moveToNewChat(conversation: Conversation): Promise<void> {
    await this.#draft.flush();
    const id = await this.#controls.moveToNewChat(conversation);
    await this.#navigation.open(id, { replaceUrl: true });
  }

  #hasSignedInOwner(newChatId: string): boolean {
    const owner = this.#drafts.newChats().get(newChatId);
    return this.#servers.signedIn().some(({ id }) => owner === undefined || id === owner);
  }

  #leave(): void {
    void this.#navigation.newChat({ replaceUrl: true });
  }

  /** The last keystrokes may not have been stored, so they are taken from the composer. */
  #leaveDeleted({ serverId, agent, folder, settings }: Conversation): void {
    if (this.#servers.get(serverId)?.signedOut !== false) return this.#leave();
    void this.#dialogs.toast($localize`The conversation was deleted on another device`);
    if (this.#draft.isEmpty()) return this.#leave();
    const start = { serverId, agent, folder, settings };
    const draft = { ...this.#draft.take(), conversationId: uuid(), start };
    this.#drafts.save(draft).catch((error: unknown) => console.error(error));
    void this.#navigation.open(draft.conversationId, { replaceUrl: true });
  }
}
