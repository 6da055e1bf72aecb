import { inject, Injectable } from '@angular/core';
import { listOf } from '../../protocol/lenient';
import { Session, type ChildSession } from '../../protocol/session-api';
import { Rest } from '../servers/rest';
import { ConversationRepository, sessionConversation } from '../storage/conversation-repository';
import { Database, type Statement } from '../storage/database';
import type { Conversation } from '../storage/records';
import { CONVERSATIONS } from '../storage/tables';
import { Attention } from './attention';
import { ChatStreamExecutor } from './chat-stream-executor';

/** Keeps the stored conversations in step with a server's list of sessions. */
@Injectable({ providedIn: 'root' })
export class SessionListSync {
  readonly #db = inject(Database);
  readonly #rest = inject(Rest);
  readonly #conversations = inject(ConversationRepository);
  readonly #executor = inject(ChatStreamExecutor);
  readonly #attention = inject(Attention);
  readonly #latest = new Map<string, object>();

  /** Fetches the list. The result is dropped if `current` turns false, or a later fetch has begun. */
  async refresh(serverId: string, current: () => boolean = () => true): Promise<void> {
    const fetch = {};
    this.#latest.set(serverId, fetch);
    const sessions = await this.#rest.api(serverId, 'sessions', listOf(Session));
    await this.#executor.run(async () => {
      if (!current() || this.#latest.get(serverId) !== fetch) return;
      // One that this device runs over the task protocol, or has yet to link, is here already.
      const shared = sessions.filter(({ id, conversationId }) => {
        const own = this.#conversations.all().get(conversationId ?? '');
        return !own || own.sessionId === id;
      });
      await this.#db.write(shared.flatMap((session) => this.statementsFor(serverId, session)));
    });
  }

  /** What stores a session as the server describes it. Nothing, if it is stored so. */
  statementsFor(
    serverId: string,
    session: ChildSession & Partial<Session>,
    parentSessionId?: number,
  ): Statement[] {
    const { id, title, phase } = session;
    const known = this.#conversations.bySession(serverId, id);
    const updatedAt = session.updatedAt ?? session.createdAt ?? Date.now();
    if (!known) {
      const {
        agentId: agent,
        workspace: folder,
        isPinned: pinned = false,
        unread = false,
      } = session;
      const listed = {
        agent,
        folder,
        pinned,
        unread,
        phase,
        updatedAt,
        parentSessionId,
        hasEarlier: true,
      };
      return [
        CONVERSATIONS.insert({ ...sessionConversation(serverId, id, title), ...listed }, 'IGNORE'),
      ];
    }
    const finished =
      known.phase !== undefined &&
      known.phase !== phase &&
      (phase === 'COMPLETED' || phase === 'FAILED');
    const current: Conversation = {
      ...known,
      phase,
      title: known.renamed || known.deleted ? known.title : title || known.title,
      updatedAt: Math.max(known.updatedAt, session.updatedAt ?? 0),
      unread: known.unread || (finished && !this.#attention.sees(known.id)),
    };
    if (JSON.stringify(current) === JSON.stringify(known)) return [];
    return [
      CONVERSATIONS.update({
        id: known.id,
        phase,
        title: current.title,
        updatedAt: current.updatedAt,
        unread: current.unread,
      }),
    ];
  }
}
