import { inject, Injectable } from '@angular/core';
import { concatMap, defer, filter, type Observable } from 'rxjs';
import { listOf } from '../../../protocol/lenient';
import { Session, type ChildSession } from '../../../protocol/session-api';
import { Discovery } from '../../servers/discovery';
import { Rest, ServerProblem } from '../../servers/rest';
import { keepsConversations, Servers } from '../../servers/servers';
import { ConversationRepository } from '../../storage/conversation-repository';
import { Database, type Statement } from '../../storage/database';
import { CONVERSATIONS } from '../../storage/tables';
import { AppVisibility } from '../../lifecycle/app-visibility';
import { ChatStreamExecutor } from '../engine/chat-stream-executor';
import { saysDeleted, SessionRemoval } from './session-removal';
import { sessionConversation, sessionKey } from './session-state';

/** Keeps the stored conversations in step with a server's list of sessions. */
@Injectable({ providedIn: 'root' })
export class SessionListSync {
  readonly #db = inject(Database);
  readonly #rest = inject(Rest);
  readonly #servers = inject(Servers);
  readonly #discovery = inject(Discovery);
  readonly #conversations = inject(ConversationRepository);
  readonly #executor = inject(ChatStreamExecutor);
  readonly #visibility = inject(AppVisibility);
  readonly #removal = inject(SessionRemoval);
  /** The sessions that a list has left out and their server still has, by `sessionKey`. */
  readonly #archived = new Set<string>();

  /** Fetches the list and stores it. */
  refresh(serverId: string): Observable<void> {
    return defer(() => this.#isSuperseded(serverId)).pipe(
      filter((superseded) => !superseded),
      concatMap(() => this.#rest.api(serverId, 'sessions', listOf(Session))),
      concatMap((sessions) => this.#store(serverId, sessions)),
    );
  }

  /**
   * Whether the server has been upgraded to keep conversations, which the app may not have heard yet.
   * Its list of sessions would then bring back what this device had deleted.
   */
  async #isSuperseded(serverId: string): Promise<boolean> {
    const isGateway = this.#servers.get(serverId)?.protocols.includes('task') ?? false;
    return isGateway && keepsConversations(await this.#discovery.offer(serverId));
  }

  async #store(serverId: string, sessions: readonly Session[]): Promise<void> {
    await this.#executor.run(async () => {
      // Skip a conversation that this device already has, on the task protocol or not yet linked.
      const shared = sessions.filter(({ id, conversationId }) => {
        const own = this.#conversations.all().get(conversationId ?? '');
        return !own || own.sessionId === id;
      });
      await this.#db.write(shared.flatMap((session) => this.statementsFor(serverId, session)));
    });
    if (this.#removal.appliesTo(serverId)) await this.#removeDeleted(serverId, sessions);
  }

  /** The list also leaves out archived sessions, so the server is asked about each that is missing. */
  async #removeDeleted(serverId: string, sessions: readonly Session[]): Promise<void> {
    const listed = new Set(sessions.map(({ id }) => id));
    for (const each of this.#conversations.all().values()) {
      const { sessionId, parentSessionId, deleted } = each;
      if (each.serverId !== serverId || sessionId === undefined) continue;
      const key = sessionKey(serverId, sessionId);
      if (listed.has(sessionId)) this.#archived.delete(key);
      else if (parentSessionId === undefined && !deleted && !this.#archived.has(key)) {
        if (await this.#isDeleted(serverId, sessionId))
          await this.#executor.run((work) => this.#removal.remove(work, serverId, sessionId));
        else this.#archived.add(key);
      }
    }
  }

  /** Rejects unless the server itself answers, so that a proxy's 404 deletes nothing. */
  #isDeleted(serverId: string, sessionId: number): Promise<boolean> {
    return this.#rest.api(serverId, `sessions/${sessionId}`, Session).then(
      () => false,
      (error: unknown) => {
        if (error instanceof ServerProblem && error.apiCode) return saysDeleted(error);
        throw error;
      },
    );
  }

  /** What stores a session as the server describes it. Empty if nothing has changed. */
  statementsFor(
    serverId: string,
    session: ChildSession & Partial<Session>,
    parentSessionId?: number,
  ): Statement[] {
    const { id, title, phase, modelSupportsVision: takesImages } = session;
    const known = this.#conversations.bySession(serverId, id);
    if (!known) {
      const conversation = {
        ...sessionConversation(serverId, id, title),
        agent: session.agentId,
        folder: session.workspace,
        pinned: session.isPinned ?? false,
        unread: session.unread ?? false,
        updatedAt: session.updatedAt ?? session.createdAt ?? Date.now(),
      };
      const listed = { ...conversation, phase, takesImages, parentSessionId, hasEarlier: true };
      return [CONVERSATIONS.insert(listed, 'IGNORE')];
    }
    const hasEnded = phase === 'COMPLETED' || phase === 'FAILED';
    const endedNow = hasEnded && known.phase !== undefined && known.phase !== phase;
    const changes = {
      phase,
      takesImages: takesImages ?? known.takesImages,
      title: known.renamed || known.deleted ? known.title : title || known.title,
      updatedAt: Math.max(known.updatedAt, session.updatedAt ?? 0),
      unread: known.unread || (endedNow && !this.#visibility.sees(known.id)),
    };
    const isSame = JSON.stringify({ ...known, ...changes }) === JSON.stringify(known);
    return isSame ? [] : [CONVERSATIONS.update({ id: known.id, ...changes })];
  }
}
