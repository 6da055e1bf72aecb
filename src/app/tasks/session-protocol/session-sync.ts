import { inject, Injectable } from '@angular/core';
import { concatMap, defer, filter, type Observable } from 'rxjs';
import type * as z from 'zod/mini';
import { listOf } from '../../../protocol/lenient';
import {
  Activity,
  ApiCode,
  ChildSession,
  MessagePage,
  QueuedMessage,
  Session,
  Todo,
} from '../../../protocol/session-api';
import { Rest, ServerProblem } from '../../servers/rest';
import { ConversationRepository } from '../../storage/conversation-repository';
import { Database, sql, type Statement } from '../../storage/database';
import { MessageRepository } from '../../storage/message-repository';
import type { Conversation } from '../../storage/records';
import { CONVERSATIONS, MESSAGES } from '../../storage/tables';
import { STREAM_HOST } from '../../stream-host/stream-host';
import { AppVisibility } from '../../lifecycle/app-visibility';
import { ChatStreamExecutor } from '../engine/chat-stream-executor';
import type { Work } from '../engine/work-state';
import { sessionChange } from './fold-stream';
import { withEndings, type Endings } from './session-endings';
import { messagesOf } from './session-history';
import { SessionListSync } from './session-list-sync';
import { saysDeleted, SessionRemoval } from './session-removal';
import { repaired, type SessionSnapshot } from './session-snapshot';
import { findSession, type SessionState } from './session-state';

const ROUNDS = 10;

/** Repairs sessions from REST, which is the only source of their stored messages. */
@Injectable({ providedIn: 'root' })
export class SessionSync {
  readonly #db = inject(Database);
  readonly #rest = inject(Rest);
  readonly #host = inject(STREAM_HOST);
  readonly #executor = inject(ChatStreamExecutor);
  readonly #conversations = inject(ConversationRepository);
  readonly #messages = inject(MessageRepository);
  readonly #list = inject(SessionListSync);
  readonly #removal = inject(SessionRemoval);
  readonly #visibility = inject(AppVisibility);

  /** Fetches a session and stores it, if it is outdated. The fetch does not hold up the executor. */
  repair(serverId: string, sessionId: number): Observable<void> {
    return defer(() =>
      this.#executor.run(async (work) => findSession(work, serverId, sessionId)),
    ).pipe(
      filter((session): session is SessionState => Boolean(session?.needsSync)),
      concatMap((session) => this.#fetch(session)),
      concatMap((snapshot) => this.#store(snapshot)),
    );
  }

  async #fetch(before: SessionState): Promise<SessionSnapshot> {
    const get = <T>(path: string, schema: z.ZodMiniType<T>): Promise<T> =>
      this.#rest.api(before.serverId, `sessions/${before.sessionId}${path}`, schema);
    try {
      // The phase is read first. If it says that the run has ended, the messages hold its reply.
      const session = await get('', Session);
      const [page, todos, queue, activities, subagents, sideTasks] = await Promise.all([
        get(`/messages?roundLimit=${ROUNDS}`, MessagePage),
        get('/todos', listOf(Todo)),
        get('/queue', listOf(QueuedMessage)),
        get('/activities', listOf(Activity)),
        get('/subagents', listOf(ChildSession)),
        get('/side-tasks', listOf(ChildSession)),
      ]);
      return {
        before,
        found: { session, page, todos, queue, activities, children: [...subagents, ...sideTasks] },
      };
    } catch (error) {
      if (saysDeleted(error)) return { before, deleted: true };
      if (error instanceof ServerProblem && error.apiCode === ApiCode.forbidden) return { before };
      throw error;
    }
  }

  /** Stores a snapshot. Whatever a live frame has changed since the fetch began stays as the frame left it. */
  async #store(snapshot: SessionSnapshot): Promise<void> {
    const { before, found, deleted } = snapshot;
    const { serverId, sessionId } = before;
    await this.#executor.run(async (work) => {
      if (deleted && this.#removal.appliesTo(serverId))
        return this.#removal.remove(work, serverId, sessionId);
      const now = findSession(work, serverId, sessionId);
      const { state, endings } = repaired(now ?? before, snapshot);
      const conversation = this.#conversations.bySession(serverId, sessionId);
      if (found && conversation && !conversation.deleted) {
        await this.#db.write([
          ...(await this.#newest(conversation, found.page, endings, work)),
          ...this.#list.statementsFor(serverId, found.session),
          ...found.children.flatMap((child) =>
            this.#list.statementsFor(serverId, child, sessionId),
          ),
        ]);
      }
      if (!now) return;
      if (now.run && !now.run.ended && !state.run) void this.#host.untrack({ serverId, sessionId });
      work.apply(sessionChange(now, state));
    });
    await this.#executor.commit();
  }

  /** Fetches the page before the oldest stored message. */
  async loadEarlier(conversation: Conversation): Promise<void> {
    const { id, serverId, sessionId } = conversation;
    const local = await this.#messages.from(id);
    const oldest = local.find(({ remoteId }) => remoteId !== undefined)?.remoteId;
    const path = `sessions/${sessionId}/messages?roundLimit=${ROUNDS}${oldest ? `&beforeMessageId=${oldest}` : ''}`;
    const { messages, hasMore } = await this.#rest.api(serverId, path, MessagePage);
    await this.#db.write([
      ...messagesOf(id, messages, local).map((message) => MESSAGES.insert(message)),
      CONVERSATIONS.update({ id, hasEarlier: hasMore }),
    ]);
  }

  /** Stores the newest page, and notes whether there is a hole between it and the older messages. */
  async #newest(
    { id, hasEarlier, unread }: Conversation,
    { messages: page, hasMore }: MessagePage,
    endings: Endings,
    work: Work,
  ): Promise<Statement[]> {
    const oldest = Math.min(...page.map((message) => message.id), Number.MAX_SAFE_INTEGER);
    const local = await this.#messages.from(id);
    const messages = messagesOf(id, page, local);
    // Our gateway's history names each message's run, and says how it ended.
    const fetched = page.some(({ executionId }) => executionId)
      ? messages
      : withEndings(messages, endings, work);
    const joined = local.some(({ remoteId }) => remoteId === oldest);
    const changed = fetched.filter((message) => !local.some((each) => isSame(each, message)));
    const replied = changed.some(({ role }) => role === 'assistant');
    // Stored messages that the page spans and does not hold were edited away on the server.
    const span = [
      hasMore && joined ? oldest : 0,
      Math.max(0, ...page.map((message) => message.id)),
    ] as const;
    const gone = local.filter(
      ({ id, remoteId = -1 }) =>
        remoteId >= span[0] && remoteId <= span[1] && !fetched.some((message) => message.id === id),
    );
    return [
      ...gone.map((message) =>
        sql('DELETE FROM messages WHERE conversation_id = ? AND id = ?', id, message.id),
      ),
      ...changed.map((message) => MESSAGES.insert(message)),
      CONVERSATIONS.update({
        id,
        hasEarlier: hasMore && (hasEarlier || !joined),
        unread: unread || (replied && !this.#visibility.sees(id)),
      }),
    ];
  }
}

function isSame(a: object, b: object): boolean {
  const sorted = (value: object): string =>
    JSON.stringify(
      Object.entries(value)
        .filter(([, field]) => field !== undefined)
        .sort(),
    );
  return sorted(a) === sorted(b);
}
