import { inject, Injectable } from '@angular/core';
import { concat, EMPTY, timer, type Observable } from 'rxjs';
import { Servers } from '../../servers/servers';
import { ConversationRepository } from '../../storage/conversation-repository';
import type { Statement } from '../../storage/database';
import type { PendingSend } from '../../storage/pending';
import type { Conversation } from '../../storage/records';
import type { RequestBase, SessionRequest } from '../../stream-host/definitions';
import type { HostState } from '../../stream-host/host-state';
import { sessionOf, sessionStream, type TypedRequest } from '../../stream-host/journal-entry';
import { bumpConversation, endStatements } from '../engine/checkpoint';
import { newAsks, type Milestone } from '../engine/milestones';
import type { NewMessage, ProtocolAdapter } from '../engine/protocol-adapter';
import { viewOfTask, type TaskView } from '../engine/task-view';
import type { Change, StreamRef, Work } from '../engine/work-state';
import { textOf } from '../reply/reply';
import { foldSend, runOf, type Send } from './fold-send';
import { outdated } from './fold-session';
import { listRepair, sessionRepair } from './fold-stream';
import { encodeAnswer } from './session-answers';
import { SessionListSync } from './session-list-sync';
import { runProgress, SessionSharing } from './session-sharing';
import { findSession, sessionConversation, sessionsOf } from './session-state';
import { SessionSubscriptions } from './session-subscriptions';
import { SessionSync } from './session-sync';

/** Messages are ordered by the server's ids, so an unsent one sits just after the newest. */
const UNSENT_STEP = 1 / 1024;
/** Changes to the list come in bursts, so two fetches of it are at least this far apart. */
const LIST_PAUSE_MS = 300;

const MILESTONES = { completed: 'finished', failed: 'failed', cancelled: 'stopped' } as const;

/** The session protocol: one socket carries every conversation, and history comes from REST. */
@Injectable({ providedIn: 'root' })
export class SessionAdapter implements ProtocolAdapter<PendingSend> {
  readonly #servers = inject(Servers);
  readonly #conversations = inject(ConversationRepository);
  readonly #sessions = inject(SessionSync);
  readonly #lists = inject(SessionListSync);
  readonly #subscriptions = inject(SessionSubscriptions);

  readonly protocol = 'session';
  readonly sharing = inject(SessionSharing);
  readonly foldTask = foldSend;
  readonly encodeAnswer = encodeAnswer;

  createTask(message: NewMessage, { sessionId }: Conversation, newestOrdinal: number): PendingSend {
    return { ...message, protocol: 'session', ordinal: newestOrdinal + UNSENT_STEP, sessionId };
  }

  conversationOf({ serverId, conversationId, sessionId = 0, title }: TypedRequest): Conversation {
    return (
      this.#conversations.all().get(conversationId) ??
      this.#conversations.bySession(serverId, sessionId) ??
      sessionConversation(serverId, sessionId, title)
    );
  }

  requestOf(task: Send, base: RequestBase): SessionRequest {
    const { conversationId, state, afterMessageId } = task;
    const sessionId = task.sessionId ?? this.#conversations.all().get(conversationId)?.sessionId;
    const delivery = state === 'started' ? 'accepted' : state;
    return { ...base, protocol: 'session', sessionId, delivery, afterMessageId };
  }

  /** The reply is not stored here, since it comes from REST. To accept a message is to start it. */
  resultStatements(task: Send, seen: boolean): Statement[] {
    const statements = endStatements(task, task.state === 'accepted');
    const failed = task.ending?.kind === 'failed';
    return failed ? [...statements, bumpConversation(task.conversationId, seen)] : statements;
  }

  recover(work: Work): Change {
    const sessions = sessionsOf(work)
      .map((session) => (this.#subscriptions.has(session) ? outdated(session) : session))
      .filter(({ needsSync }) => needsSync > 0);
    const lists = this.#servers.signedIn().map(({ id }) => listRepair(id));
    return { streams: sessions, effects: [...sessions.map(sessionRepair), ...lists] };
  }

  repair({ serverId, stream }: StreamRef): Observable<unknown> {
    if (!this.#servers.opened.includes(serverId)) return EMPTY;
    const sessionId = sessionOf(stream);
    if (sessionId !== undefined) return this.#sessions.repair(serverId, sessionId);
    const listed = this.#servers.get(serverId)?.protocol === 'session';
    return listed ? concat(this.#lists.refresh(serverId), timer(LIST_PAUSE_MS)) : EMPTY;
  }

  loadEarlier(conversation: Conversation): Promise<void> {
    return this.#sessions.loadEarlier(conversation);
  }

  viewOf(task: Send, host: HostState, work: Work): TaskView {
    const { sessionId, requestId, ending } = task;
    const askStream = sessionId === undefined ? requestId : sessionStream(sessionId);
    const view = { ...viewOfTask(task, host), askStream };
    const run = runOf(task, work);
    if (!run) return view;
    const progress = ending ? view.progress : runProgress(run);
    return { ...view, progress, parts: run.parts, partial: run.partial };
  }

  milestones(before: Work, after: Work): Milestone[] {
    return sessionsOf(after).flatMap(({ serverId, sessionId, run, lastRun }) => {
      const old = run && findSession(before, serverId, sessionId)?.run;
      if (!old || run === old) return [];
      const conversationId = this.#conversations.bySession(serverId, sessionId)?.id;
      const asks = newAsks(conversationId, old.parts, run.parts);
      if (!run.ended || old.ended || !lastRun) return asks;
      const text = run.error?.error ?? textOf(run.parts);
      return [...asks, { conversationId, kind: MILESTONES[lastRun], text }];
    });
  }
}
