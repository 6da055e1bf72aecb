import { inject, Injectable } from '@angular/core';
import { MessageRepository } from '../../storage/message-repository';
import type { TypedRequest } from '../../stream-host/journal-entry';
import { messageStatements } from './message-statements';
import { Adapters } from './protocol-adapter';
import { tasksIn, type Change, type Work } from './work-state';

/** Takes in the messages that were typed into a notification, which the host has sent by itself. */
@Injectable({ providedIn: 'root' })
export class TypedMessages {
  readonly #adapters = inject(Adapters);
  readonly #messages = inject(MessageRepository);

  /** Gives a message its pending row, in the checkpoint that passes its journal entry. */
  async adopt(request: TypedRequest, work: Work): Promise<Change> {
    const { serverId, requestId, text } = request;
    const adapter = this.#adapters.of(request);
    const conversation = adapter.conversationOf(request);
    const { id: conversationId } = conversation;
    const known =
      work.tasks.has(requestId) || (await this.#messages.get(conversationId, requestId));
    if (known || conversation.erased) return {};

    const [stored] = await this.#messages.page(conversationId, 1);
    // An earlier typed message may be waiting for the same checkpoint.
    const newest = Math.max(
      stored?.ordinal ?? 0,
      tasksIn(work, conversationId).at(-1)?.ordinal ?? 0,
    );
    const message = { serverId, requestId, conversationId, text, createdAt: Date.now() };
    const fresh = { attachments: [], draft: [], stopped: false, state: 'unsent' } as const;
    const row = adapter.createTask({ ...message, ...fresh }, conversation, newest, work);
    const task = adapter.asSent?.(row, request) ?? row;
    return {
      tasks: [task],
      effects: [{ kind: 'checkpoint', statements: messageStatements(conversation, task) }],
    };
  }
}
