import { sql } from '../../storage/database';
import { eraseContent } from '../../storage/erasure';
import type { PendingSend, SessionRun } from '../../storage/pending';
import { CONVERSATIONS, MESSAGES } from '../../storage/tables';
import type { JournalRecord } from '../../stream-host/journal-entry';
import { accepted, foldRequest, taskChange } from '../engine/fold-request';
import { combined, type Change, type LiveTask, type Work } from '../engine/work-state';
import { outdated } from './fold-session';
import { sessionChange } from './fold-stream';
import { findSession, newSession } from './session-state';

export type Send = LiveTask<PendingSend>;

/** What an entry about a message changes. Its reply arrives on its session's stream instead. */
export function foldSend(task: Send, record: JournalRecord, work: Work): Change {
  switch (record.kind) {
    case 'gap':
      // The missing entry may have been `sending`.
      return task.state === 'unsent' ? { tasks: [{ ...task, state: 'in_doubt' }] } : {};
    case 'session_created':
      return linkSession(task, record.sessionId, work);
    case 'sending': {
      const { sessionId, afterMessageId } = record;
      return taskChange({ ...task, state: 'in_doubt', sessionId, afterMessageId }, record);
    }
    case 'accepted':
      return combined(taskChange(accepted(task), record), adoptId(task, record.messageId));
    case 'finished':
      return finish(foldRequest(task, record), record, work);
    default:
      return taskChange(foldRequest(task, record), record);
  }
}

/** The run that answers a message. Mao can run a queued text under our id, so it must be accepted. */
export function runOf(
  { serverId, sessionId, requestId, state }: Send,
  work: Work,
): SessionRun | undefined {
  const run = findSession(work, serverId, sessionId)?.run;
  return state === 'accepted' && (run?.executionId ?? requestId) === requestId ? run : undefined;
}

/** Gives a conversation its new session. The server's list may have made a second conversation for it. */
function linkSession(
  { serverId, conversationId }: Send,
  sessionId: number,
  { tasks }: Work,
): Change {
  const twin = 'server_id = ? AND session_id = ? AND id <> ?';
  const statements = [
    ...eraseContent(twin, serverId, sessionId, conversationId),
    sql(`DELETE FROM conversations WHERE ${twin}`, serverId, sessionId, conversationId),
    CONVERSATIONS.update({ id: conversationId, sessionId }),
  ];
  const own = [...tasks.values()].filter((task) => task.conversationId === conversationId);
  return {
    tasks: own.map((task) => ({ ...task, sessionId })),
    effects: [{ kind: 'checkpoint', statements }],
  };
}

/** Gives a message the server's id, and drops any copy of it that a fetch has stored first. */
function adoptId({ conversationId, requestId: id }: Send, remoteId?: number): Change {
  if (remoteId === undefined) return {};
  const copy = 'conversation_id = ? AND remote_id = ? AND id <> ?';
  const statements = [
    sql(`DELETE FROM messages WHERE ${copy}`, conversationId, remoteId, id),
    MESSAGES.update({ conversationId, id, remoteId, ordinal: remoteId }),
  ];
  return { effects: [{ kind: 'checkpoint', statements }] };
}

/** An ended message takes over what its run had shown, and its session is fetched for the reply. */
function finish(task: Send, record: JournalRecord, work: Work): Change {
  const { serverId, sessionId } = task;
  if (sessionId === undefined) return taskChange(task, record);
  const run = runOf(task, work);
  const ending = task.ending?.kind === 'failed' ? { ...task.ending, ...run?.error } : task.ending;
  const session = findSession(work, serverId, sessionId) ?? newSession(serverId, sessionId);
  return combined(
    taskChange({ ...task, ending, draft: run?.parts ?? task.draft }, record),
    sessionChange(session, outdated(session)),
  );
}
