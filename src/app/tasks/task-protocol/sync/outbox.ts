import { inject, Injectable } from '@angular/core';
import type { ListedConversation } from '../../../../protocol/conversation-api';
import { ConversationClient } from '../../../servers/conversation-client';
import { hasCode } from '../../../servers/rest';
import { ConversationRepository } from '../../../storage/conversation-repository';
import { updateOf, withShownFields } from '../../../storage/conversation-state';
import { Database } from '../../../storage/database';
import type { Conversation } from '../../../storage/records';
import { ChatStreamExecutor } from '../../engine/chat-stream-executor';
import { tasksIn, type LiveTask, type Work } from '../../engine/work-state';
import { CONVERSATION_DELETED } from '../task-result';
import { ListPoller } from './list-poller';
import { isNewer, withoutSent, withRow } from './merge-rows';
import { RowStore } from './row-store';

export function isOnItsWay({ state, refusal, stopped }: LiveTask): boolean {
  return (state === 'unsent' || state === 'in_doubt') && !refusal && !stopped;
}

/** Delivers the user's changes and deletions. Each is kept until the server itself has answered. */
@Injectable({ providedIn: 'root' })
export class Outbox {
  readonly #db = inject(Database);
  readonly #client = inject(ConversationClient);
  readonly #conversations = inject(ConversationRepository);
  readonly #executor = inject(ChatStreamExecutor);
  readonly #poller = inject(ListPoller);
  readonly #rows = inject(RowStore);

  /**
   * A deletion never waits. A change waits until the server has the conversation, and any message
   * that is on its way there, since a message unarchives it and brings settings of its own.
   */
  next(serverId: string, work: Work): Conversation | undefined {
    const all = this.#conversations.ofServer(serverId);
    const isReady = ({ id, outbox, listed }: Conversation): boolean =>
      Boolean(outbox && listed) && !tasksIn(work, id).some(isOnItsWay);
    return all.find(({ owesDelete }) => owesDelete) ?? all.find(isReady);
  }

  async deliver(conversation: Conversation): Promise<void> {
    if (conversation.owesDelete)
      return this.#bury(conversation, await this.#client.delete(conversation));
    try {
      const row = await this.#client.change(conversation, conversation.outbox ?? {});
      await (row.deleted ? this.#bury(conversation, row) : this.#confirm(conversation, row));
    } catch (error) {
      const { remoteId: id = '' } = conversation;
      if (hasCode(error, CONVERSATION_DELETED))
        await this.#bury(conversation, { id, rev: 0, deleted: true });
      else if (hasCode(error, 'unknown_conversation'))
        await this.#change(conversation, (now) => ({ ...now, listed: undefined }));
      // A change that the server will never take must not hold up the others.
      else if (hasCode(error, 'bad_request', 'bad_setting')) await this.#confirm(conversation);
      else throw error;
    }
  }

  #confirm(
    sent: Conversation,
    row?: Exclude<ListedConversation, { deleted: true }>,
  ): Promise<void> {
    return this.#change(sent, (now) => {
      const after = { ...now, outbox: withoutSent(now.outbox, sent.outbox ?? {}) };
      const epoch = sent.listed?.epoch ?? '';
      const takes = row && now.listed?.epoch === epoch && isNewer(row, epoch, now);
      return takes ? withRow(after, row, epoch) : withShownFields(after);
    });
  }

  #change({ id }: Conversation, change: (now: Conversation) => Conversation): Promise<void> {
    return this.#executor.run(async () => {
      const now = this.#conversations.all().get(id);
      if (now && !now.erased) await this.#db.write(updateOf(now, change(now)));
    });
  }

  async #bury({ serverId }: Conversation, tombstone: ListedConversation): Promise<void> {
    const epoch = (await this.#poller.positionOf(serverId))?.epoch ?? '';
    await this.#executor.run((work) =>
      this.#rows.store(work, { serverId, epoch, rows: [tombstone] }, []),
    );
  }
}
