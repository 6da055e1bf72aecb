import { inject, Injectable } from '@angular/core';
import { ApiCode } from '../../../protocol/session-api';
import { ServerProblem } from '../../servers/rest';
import { Servers } from '../../servers/servers';
import { ConversationRepository } from '../../storage/conversation-repository';
import { Database, sql, type Statement } from '../../storage/database';
import { DraftRepository } from '../../storage/draft-repository';
import { eraseConversations } from '../../storage/erasure';
import { MessageRepository } from '../../storage/message-repository';
import type { Conversation } from '../../storage/records';
import { CONVERSATIONS, SESSIONS } from '../../storage/tables';
import { STREAM_HOST } from '../../stream-host/stream-host';
import type { WorkTurn } from '../engine/chat-stream-executor';
import { findSession } from './session-state';

/** Whether the server itself has said that it has no such session. A proxy's bare 404 has not. */
export function saysDeleted(error: unknown): boolean {
  return error instanceof ServerProblem && error.apiCode === ApiCode.sessionNotFound;
}

/** Removes from this device the sessions that were deleted on their server. */
@Injectable({ providedIn: 'root' })
export class SessionRemoval {
  readonly #db = inject(Database);
  readonly #host = inject(STREAM_HOST);
  readonly #servers = inject(Servers);
  readonly #conversations = inject(ConversationRepository);
  readonly #drafts = inject(DraftRepository);
  readonly #messages = inject(MessageRepository);

  /** Our gateway cannot delete a session. If it has lost one, this device may have the only copy. */
  appliesTo(serverId: string): boolean {
    return this.#servers.get(serverId)?.protocols.includes('task') === false;
  }

  async remove(work: WorkTurn, serverId: string, sessionId: number): Promise<void> {
    const conversation = this.#conversations.bySession(serverId, sessionId);
    await this.#db.write([
      ...eraseConversations('server_id = ? AND parent_session_id = ?', serverId, sessionId),
      ...(conversation ? await this.#statementsFor(conversation) : []),
      SESSIONS.delete({ serverId, sessionId }),
    ]);
    const session = findSession(work, serverId, sessionId);
    work.remove((each) => each === session);
    await this.#host.untrack({ serverId, sessionId });
  }

  /** Drafts and unsent messages are kept. The conversation's next message then makes a new session. */
  async #statementsFor({ id }: Conversation): Promise<Statement[]> {
    const unlink = CONVERSATIONS.update({
      id,
      sessionId: undefined,
      parentSessionId: undefined,
      phase: undefined,
      hasEarlier: false,
    });
    return (await this.#holdsUnsent(id))
      ? [
          unlink,
          sql('DELETE FROM messages WHERE conversation_id = ? AND remote_id IS NOT NULL', id),
        ]
      : [unlink, ...eraseConversations('id = ?', id)];
  }

  async #holdsUnsent(conversationId: string): Promise<boolean> {
    const messages = await this.#messages.from(conversationId);
    return (
      (await this.#drafts.get(conversationId)) !== undefined ||
      messages.some(
        ({ remoteId, outcome }) => remoteId === undefined && outcome?.kind !== 'stopped',
      )
    );
  }
}
