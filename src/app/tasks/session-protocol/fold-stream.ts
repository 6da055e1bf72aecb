import { decodeSessionEvent, type SessionEvent } from '../../../protocol/session-events';
import { sql } from '../../storage/database';
import type { LateAction } from '../../storage/records';
import { CONVERSATIONS } from '../../storage/tables';
import {
  EVERY_STREAM,
  sessionOf,
  USER_STREAM,
  type JournalEntry,
  type JournalRecord,
} from '../../stream-host/journal-entry';
import { CHECKPOINT, combined, type Change, type Effect, type Work } from '../engine/work-state';
import { isAsking } from '../reply/asks';
import { foldSessionEvent, foldSessionRecord } from './fold-session';
import { overrulesAnswer } from './session-answers';
import {
  findSession,
  newSession,
  sessionConversation,
  sessionsOf,
  type SessionState,
} from './session-state';

/** What a journal entry changes for an account's sessions and its list of them. */
export function foldStream(serverId: string, entry: JournalEntry, work: Work): Change {
  if (entry.stream === USER_STREAM)
    return { effects: [entry.kind === 'attached' ? { kind: 'recover' } : listRepair(serverId)] };
  if (entry.stream === EVERY_STREAM) {
    const running = sessionsOf(work).filter((each) => each.serverId === serverId && each.run);
    return combined(...running.map((session) => foldEntry(session, entry)));
  }
  const sessionId = sessionOf(entry.stream);
  if (sessionId === undefined) return {};
  return foldEntry(
    findSession(work, serverId, sessionId) ?? newSession(serverId, sessionId),
    entry,
  );
}

/** Replaces a session's state, with the effects that follow from the difference. */
export function sessionChange(before: SessionState, after: SessionState): Change {
  const { run } = after;
  const effects: Effect[] = [];
  if (after.needsSync > before.needsSync) effects.push(sessionRepair(after));
  const endedNow = before.run?.ended === false && run?.ended !== false;
  if (endedNow && before.stop && after.lastRun && after.lastRun !== 'cancelled')
    effects.push(noteLate(after, 'stop'));
  if (
    run &&
    run !== before.run &&
    (run.ended || (isAsking(run.parts) && !isAsking(before.run?.parts ?? [])))
  )
    effects.push(CHECKPOINT);
  return { streams: [after], effects };
}

export function sessionRepair({ protocol, serverId, stream }: SessionState): Effect {
  return { kind: 'repair', target: { protocol, serverId, stream } };
}

export function listRepair(serverId: string): Effect {
  return { kind: 'repair', target: { protocol: 'session', serverId, stream: USER_STREAM } };
}

function foldEntry(session: SessionState, record: JournalRecord): Change {
  if (record.kind !== 'event') {
    const fromUser = record.kind === 'stop' || record.kind === 'answer';
    const change = sessionChange(session, foldSessionRecord(session, record));
    return combined(change, { effects: fromUser ? [CHECKPOINT] : [] });
  }
  const event = decodeSessionEvent(record.data);
  if (!event) return {};
  const change = sessionChange(session, foldSessionEvent(session, event));
  return combined(change, { effects: effectsOf(event, session) });
}

function effectsOf(event: SessionEvent, session: SessionState): Effect[] {
  switch (event.type) {
    case 'session_list_update':
    case 'session_title_updated':
      return [listRepair(session.serverId)];
    case 'subagent_session_created':
      return [addChild(session, event.childSessionId, event.title)];
    case 'side_session_created':
      return [addChild(session, event.sideSessionId, event.title)];
    default:
      return overrulesAnswer(event, session.answers) ? [noteLate(session, 'answer')] : [];
  }
}

function addChild(
  { serverId, sessionId: parentSessionId }: SessionState,
  id: number,
  title: string,
): Effect {
  const child = {
    ...sessionConversation(serverId, id, title),
    parentSessionId,
    phase: 'RUNNING',
  } as const;
  return { kind: 'checkpoint', statements: [CONVERSATIONS.insert(child, 'IGNORE')] };
}

/** Records, on the message of a session's newest run, that something came too late for that run. */
function noteLate({ serverId, sessionId }: SessionState, late: LateAction): Effect {
  const newest = `SELECT messages.rowid FROM messages JOIN conversations ON conversations.id = conversation_id
    WHERE server_id = ? AND session_id = ? AND role = 'user' AND messages.remote_id IS NOT NULL
    ORDER BY ordinal DESC LIMIT 1`;
  const note = sql(
    `UPDATE messages SET late = ? WHERE rowid = (${newest})`,
    late,
    serverId,
    sessionId,
  );
  return { kind: 'checkpoint', statements: [note] };
}
