import { inject, Injectable } from '@angular/core';
import { ConversationClient } from '../../servers/conversation-client';
import { keepsConversations, Servers } from '../../servers/servers';
import { ConversationRepository } from '../../storage/conversation-repository';
import { replyId, type Server } from '../../storage/records';

const MOST_QUERY_CHARS = 200;

export interface ServerHit {
  readonly conversationId: string;
  /** The message that holds the words. The device's own search may have found it too. */
  readonly messageId: string;
  readonly ordinal: number;
  readonly excerpt: string;
}

export interface ServerHits {
  readonly hits: readonly ServerHit[];
  /** The servers that could not be asked. */
  readonly unasked: readonly Server[];
}

/** Searches the conversations that servers hold, which this device may not have fetched. */
@Injectable({ providedIn: 'root' })
export class ServerSearch {
  readonly #client = inject(ConversationClient);
  readonly #servers = inject(Servers);
  readonly #conversations = inject(ConversationRepository);

  async find(query: string): Promise<ServerHits> {
    const servers = this.#servers.signedIn().filter(keepsConversations);
    const words = query.slice(0, MOST_QUERY_CHARS);
    const answers = await Promise.all(
      servers.map(({ id }) => this.#findOn(id, words).catch(() => undefined)),
    );
    return {
      hits: answers.flatMap((hits) => hits ?? []),
      unasked: servers.filter((_, at) => !answers[at]),
    };
  }

  async #findOn(serverId: string, query: string): Promise<ServerHit[]> {
    const { hits } = await this.#client.search(serverId, query);
    return hits.flatMap(({ conversation_id, request_id, order: ordinal, role, excerpt }) => {
      const conversationId = this.#conversations.byRemoteId(serverId, conversation_id)?.id;
      const messageId = role === 'user' ? request_id : replyId(request_id);
      return conversationId ? { conversationId, messageId, ordinal, excerpt } : [];
    });
  }
}
