import { inject, Injectable } from '@angular/core';
import { Subject } from 'rxjs';
import { v4 as uuid } from 'uuid';
import { LIMITS } from '../../../protocol/task-api';
import { titleOf } from '../../../protocol/title';
import { keepsConversations, Servers } from '../../servers/servers';
import { ConversationRepository, newConversation } from '../../storage/conversation-repository';
import { Database } from '../../storage/database';
import { MessageRepository } from '../../storage/message-repository';
import type { Conversation, ConversationStart, Message } from '../../storage/records';
import { DRAFTS, type Draft } from '../../storage/tables';
import { ChatStreamExecutor } from './chat-stream-executor';
import { Dispatcher } from './dispatcher';
import { messageStatements } from './message-statements';
import { Adapters, type SendOptions } from './protocol-adapter';

export class MessageTooLong extends Error {}

/** Starts tasks. A message is stored with its pending row before the host hears of it. */
@Injectable({ providedIn: 'root' })
export class ChatStreamLauncher {
  readonly #db = inject(Database);
  readonly #servers = inject(Servers);
  readonly #conversations = inject(ConversationRepository);
  readonly #messages = inject(MessageRepository);
  readonly #adapters = inject(Adapters);
  readonly #executor = inject(ChatStreamExecutor);
  readonly #dispatcher = inject(Dispatcher);
  readonly #launched = new Subject<string>();

  /** The conversation of each message, once that is stored. */
  readonly launched$ = this.#launched.asObservable();

  /**
   * Sends what is in a composer, and resolves to its request id once it is stored. Only then may the
   * composer clear.
   */
  send(draft: Draft, options?: SendOptions): Promise<string> {
    return this.#launch(draft, true, options);
  }

  /** Sends a text that the app wrote for the user, and leaves the composer as it is. */
  sendText(conversationId: string, text: string): Promise<string> {
    return this.#launch({ conversationId, text, attachments: [] }, false);
  }

  /** Sends an ended task's message as a new task. Nothing else gives a message a second id. */
  runAgain({ conversationId, text, attachments }: Message): Promise<string> {
    return this.#launch({ conversationId, text, attachments }, false);
  }

  async #launch(
    { conversationId, text, attachments, start }: Draft,
    fromComposer: boolean,
    options: SendOptions = {},
  ): Promise<string> {
    if (new Blob([text]).size > LIMITS.textBytes) throw new MessageTooLong();
    return this.#executor.run(async (work) => {
      const title = titleOf(text) || titleOf(attachments[0]?.name ?? '');
      const conversation =
        this.#conversations.all().get(conversationId) ?? this.#create(conversationId, title, start);
      const [newest] = await this.#messages.page(conversationId, 1);
      const message = { conversationId, text, attachments, createdAt: Date.now() };
      const { serverId } = conversation;
      const row = {
        ...message,
        requestId: uuid(),
        serverId,
        draft: [],
        stopped: false,
        ...options,
      };
      const task = this.#adapters
        .of(conversation)
        .createTask({ ...row, state: 'unsent' }, conversation, newest?.ordinal ?? 0, work);

      await this.#db.write([
        ...messageStatements(conversation, task, options.settings),
        ...(fromComposer ? [DRAFTS.delete({ conversationId })] : []),
      ]);
      work.apply({ tasks: [task] });
      work.publish();
      // The message is safe now. If the host fails here, the next recovery hands it over.
      await this.#dispatcher
        .send(work, conversationId)
        .catch((error: unknown) => console.error(error));
      this.#launched.next(conversationId);
      return task.requestId;
    });
  }

  #create(id: string, title: string, start?: ConversationStart): Conversation {
    const server = this.#servers.get(start?.serverId);
    if (!start || !server) throw new Error('A new conversation needs a server');
    const remoteId = keepsConversations(server) ? id : undefined;
    return { ...newConversation(id, start, server.protocol, title), remoteId };
  }
}
