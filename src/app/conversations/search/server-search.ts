import { inject, Injectable } from '@angular/core';
import { QUERY_CHARS } from '../../../protocol/word-search';
import { plainTerminalText } from '../../markdown/terminal-text';
import { ConversationClient } from '../../servers/conversation-client';
import { ConversationRepository } from '../../storage/conversation-repository';
import { replyId, type Server } from '../../storage/records';
import { withoutMarks } from '../preview';
import type { Hit } from './hit';

/** How far one server has been searched. */
export interface ServerHits {
  readonly server: Server;
  readonly hits: readonly Hit[];
  /** Where the search goes on, if older tasks are left. */
  readonly next?: string;
  readonly state: 'searching' | 'answered' | 'failed';
  /** Some tools' details were too old to be searched. */
  readonly expired?: boolean;
}

/** Searches the conversations that a server holds, which this device may not have fetched. */
@Injectable({ providedIn: 'root' })
export class ServerSearch {
  readonly #client = inject(ConversationClient);
  readonly #conversations = inject(ConversationRepository);

  /** Adds the next page to what has been found. */
  async goOn(found: ServerHits, query: string): Promise<ServerHits> {
    const serverId = found.server.id;
    const page = await this.#client
      .search(serverId, query.slice(0, QUERY_CHARS), found.next)
      .catch(() => undefined);
    if (!page) return { ...found, state: 'failed' };
    // The list matches titles by itself, and so follows a rename.
    const hits = page.hits.flatMap((hit): Hit | [] => {
      const conversationId = this.#conversations.byRemoteId(serverId, hit.conversation_id)?.id;
      if (!conversationId || hit.in_title) return [];
      const inReply = hit.role === 'assistant';
      const key = inReply ? replyId(hit.request_id) : hit.request_id;
      const row = hit.tool_id === undefined ? undefined : `tool:${hit.tool_id}`;
      const excerpt = row ? plainTerminalText(hit.excerpt) : withoutMarks(hit.excerpt);
      return { conversationId, key, ordinal: hit.order, inReply, row, excerpt };
    });
    const expired = found.expired || page.expired;
    return {
      ...found,
      hits: [...found.hits, ...hits],
      next: page.next,
      state: 'answered',
      expired,
    };
  }
}
