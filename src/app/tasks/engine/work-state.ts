import { decodeSessionEvent, type SessionEvent } from '../../../protocol/session-events';
import { sessionConversation } from '../../storage/conversation-repository';
import { sql, type Statement } from '../../storage/database';
import { eraseContent } from '../../storage/erasure';
import type { SessionState } from '../../storage/pending';
import type { LateAction } from '../../storage/records';
import { CONVERSATIONS, MESSAGES } from '../../storage/tables';
import {
  EVERY_STREAM,
  sessionOf,
  USER_STREAM,
  type JournalEntry,
  type JournalRecord,
} from '../../stream-host/journal-entry';
import { isAsking } from '../reply/asks';
import {
  foldSessionEvent,
  foldSessionRecord,
  marked,
  newSession,
} from '../session-protocol/fold-session';
import { foldTask, type LiveTask } from '../task-protocol/fold-task';
import { overrulesAnswer } from '../session-protocol/session-asks';

/** All unfinished work at one moment. Tasks are by request id, in the order they were sent. */
export interface Work {
  readonly tasks: ReadonlyMap<string, LiveTask>;
  readonly sessions: ReadonlyMap<string, SessionState>;
}

export const sessionKey = (serverId: string, sessionId: number): string =>
  `${serverId} ${sessionId}`;

/** Entries that must not wait for the periodic checkpoint. */
const URGENT: JournalRecord['kind'][] = [
  'stop',
  'answer',
  'posting',
  'sending',
  'session_created',
  'accepted',
  'refused',
];

/** The app's work in memory, ahead of the database by whatever the next checkpoint will store. */
export class WorkState implements Work {
  readonly tasks = new Map<string, LiveTask>();
  readonly sessions = new Map<string, SessionState>();
  /** What else the next checkpoint must write. */
  statements: Statement[] = [];
  /** Whether something has happened that must be stored at once. */
  urgent = false;
  /** The servers whose list of sessions has changed, and those whose socket has reopened. */
  readonly staleLists = new Set<string>();
  readonly reconnected = new Set<string>();
  /** The tasks that have met a gap since the host was last asked to mend them. */
  readonly broken = new Set<string>();

  snapshot(): Work {
    return { tasks: new Map(this.tasks), sessions: new Map(this.sessions) };
  }

  apply(serverId: string, entry: JournalEntry): void {
    const sessionId = sessionOf(entry.stream);
    this.urgent ||= URGENT.includes(entry.kind);
    if (entry.stream === EVERY_STREAM) {
      const own = (each: { serverId: string }): boolean => each.serverId === serverId;
      for (const task of [...this.tasks.values()].filter(own)) this.#applyToTask(task, entry);
      for (const session of [...this.sessions.values()].filter(own)) {
        if (session.run) this.#applyToSession(serverId, session.sessionId, entry);
      }
    } else if (entry.stream === USER_STREAM) {
      (entry.kind === 'attached' ? this.reconnected : this.staleLists).add(serverId);
    } else if (sessionId !== undefined) {
      this.#applyToSession(serverId, sessionId, entry);
    } else {
      const task = this.tasks.get(entry.stream);
      if (task?.serverId === serverId) this.#applyToTask(task, entry);
    }
  }

  changeSession(
    serverId: string,
    sessionId: number,
    change: (session: SessionState) => SessionState,
  ): void {
    const key = sessionKey(serverId, sessionId);
    const before = this.sessions.get(key) ?? newSession(serverId, sessionId);
    const after = change(before);
    this.sessions.set(key, after);
    const endedNow = before.run?.ended === false && after.run?.ended !== false;
    if (endedNow && before.stop && after.lastRun && after.lastRun !== 'cancelled')
      this.#noteLate(serverId, sessionId, 'stop');
    if (!after.run || after.run === before.run) return;
    this.urgent ||=
      after.run.ended || (isAsking(after.run.parts) && !isAsking(before.run?.parts ?? []));
  }

  #applyToTask(before: LiveTask, record: JournalRecord): void {
    let task = foldTask(before, record);
    const { serverId, requestId, conversationId, sessionId, messageId } = task;
    if (task.needsSync && (record.kind === 'gap' || record.kind === 'attached'))
      this.broken.add(requestId);
    this.urgent ||=
      Boolean(task.ending) ||
      task.taskId !== before.taskId ||
      (record.kind === 'event' && record.type === 'ask');

    if (record.kind === 'session_created') this.#link(task, record.sessionId);
    if (record.kind === 'accepted' && messageId !== undefined) {
      this.statements.push(
        sql(
          'DELETE FROM messages WHERE conversation_id = ? AND remote_id = ? AND id <> ?',
          conversationId,
          messageId,
          requestId,
        ),
        MESSAGES.update({ conversationId, id: requestId, remoteId: messageId, ordinal: messageId }),
      );
    }
    if (record.kind === 'finished' && sessionId !== undefined) {
      const run = this.sessions.get(sessionKey(serverId, sessionId))?.run;
      if (run && (run.executionId ?? requestId) === requestId && task.state === 'accepted') {
        const ending =
          task.ending?.kind === 'failed' ? { ...task.ending, ...run.error } : task.ending;
        task = { ...task, ending, draft: run.parts };
      }
      this.changeSession(serverId, sessionId, marked);
    }
    this.tasks.set(requestId, task);
  }

  /** Gives a conversation its new session, in place of any that the server's list made for it first. */
  #link({ serverId, conversationId }: LiveTask, sessionId: number): void {
    const twin = 'server_id = ? AND session_id = ? AND id <> ?';
    this.statements.push(
      ...eraseContent(twin, serverId, sessionId, conversationId),
      sql(`DELETE FROM conversations WHERE ${twin}`, serverId, sessionId, conversationId),
      CONVERSATIONS.update({ id: conversationId, sessionId }),
    );
    for (const task of this.tasks.values()) {
      if (task.conversationId === conversationId)
        this.tasks.set(task.requestId, { ...task, sessionId });
    }
  }

  /** Records, on the message of a session's newest run, that something came too late for that run. */
  #noteLate(serverId: string, sessionId: number, late: LateAction): void {
    const newest = `SELECT messages.rowid FROM messages JOIN conversations ON conversations.id = conversation_id
      WHERE server_id = ? AND session_id = ? AND role = 'user' AND remote_id IS NOT NULL
      ORDER BY ordinal DESC LIMIT 1`;
    this.statements.push(
      sql(`UPDATE messages SET late = ? WHERE rowid = (${newest})`, late, serverId, sessionId),
    );
    this.urgent = true;
  }

  #applyToSession(serverId: string, sessionId: number, record: JournalRecord): void {
    if (record.kind !== 'event') {
      return this.changeSession(serverId, sessionId, (session) =>
        foldSessionRecord(session, record),
      );
    }
    const event = decodeSessionEvent(record.data);
    if (!event) return;
    if (overrulesAnswer(event, this.sessions.get(sessionKey(serverId, sessionId))?.answers ?? []))
      this.#noteLate(serverId, sessionId, 'answer');
    this.changeSession(serverId, sessionId, (session) => foldSessionEvent(session, event));
    if (event.type === 'session_list_update' || event.type === 'session_title_updated')
      this.staleLists.add(serverId);
    const child = childOf(event);
    if (!child) return;
    const conversation = {
      ...sessionConversation(serverId, child.id, child.title),
      parentSessionId: sessionId,
    };
    this.statements.push(CONVERSATIONS.insert({ ...conversation, phase: 'RUNNING' }, 'IGNORE'));
    this.urgent = true;
  }
}

function childOf(event: SessionEvent): { id: number; title: string } | undefined {
  if (event.type === 'subagent_session_created')
    return { id: event.childSessionId, title: event.title };
  return event.type === 'side_session_created'
    ? { id: event.sideSessionId, title: event.title }
    : undefined;
}
