import { isActive, outcomeOf, type Phase, type Todo } from '../../protocol/session-api';
import type { SessionEvent } from '../../protocol/session-events';
import type { PlanItem } from '../../protocol/task-events';
import type { SessionRun, SessionState } from '../storage/pending';
import type { JournalRecord } from '../stream-host/journal-entry';
import { foldAnswers, withAnswers } from './answers';
import { atRest, foldReply, withoutText, withText } from './reply';
import { sessionReplyEventOf } from './session-reply';

const MOST_ACTIVITIES = 50;

export function newSession(serverId: string, sessionId: number): SessionState {
  return { serverId, sessionId, todos: [], queue: [], activities: [], needsSync: 0, answers: [] };
}

/** Notes one more reason to fetch a session. */
export function marked(session: SessionState): SessionState {
  return { ...session, needsSync: session.needsSync + 1 };
}

export function planOf(todos: readonly Todo[]): PlanItem[] {
  return todos.map(({ content, status }) => ({ text: content, status }));
}

/** The session after an entry of its stream that is not a frame. */
export function foldSessionRecord(session: SessionState, record: JournalRecord): SessionState {
  const { run } = session;
  switch (record.kind) {
    case 'attached':
    case 'gap': {
      if (!run || run.ended) return marked(session);
      // Text is never joined across a gap. After a subscribe, the server repeats the asks still open.
      const kept = withoutText(run.parts).filter(
        (part) => record.kind === 'gap' || part.kind !== 'ask' || part.status !== 'open',
      );
      return marked({
        ...session,
        run: { ...run, parts: kept.filter(({ kind }) => kind !== 'thinking'), partial: true },
      });
    }
    case 'stop':
      return { ...session, stop: { executionId: record.executionId } };
    case 'stop_done':
      return marked({ ...session, stop: undefined });
    case 'answer':
    case 'answer_done': {
      const answers = foldAnswers(session.answers, record);
      return {
        ...session,
        answers,
        run: run && { ...run, parts: withAnswers(run.parts, answers) },
      };
    }
    default:
      return session;
  }
}

/** The session after one more frame. */
export function foldSessionEvent(session: SessionState, event: SessionEvent): SessionState {
  switch (event.type) {
    case 'session_snapshot': {
      if (!isActive(event.phase)) return ended(session, event.phase);
      const run = runOf(session, event.executionId, true);
      return {
        ...session,
        run:
          event.text === undefined
            ? run
            : { ...run, parts: withText(run.parts, event.text), partial: false },
      };
    }
    case 'session_status': {
      if (isActive(event.phase))
        return { ...session, run: runOf(session, event.executionId, false) };
      const stale = session.run && !session.run.ended && !isSameRun(session.run, event.executionId);
      return event.phase === 'IDLE'
        ? session
        : marked(stale ? session : ended(session, event.phase));
    }
    case 'user_message_saved':
    case 'queue_message_consumed':
      return marked(session);
    case 'todo_updated':
      return { ...session, todos: planOf(event.todos) };
    case 'queue_updated':
      return { ...session, queue: event.queue };
    case 'activity': {
      const others = session.activities.filter(({ id }) => id !== event.activity.id);
      return { ...session, activities: [...others, event.activity].slice(-MOST_ACTIVITIES) };
    }
    case 'error': {
      const error = { error: event.message, code: event.code, traceId: event.trace_id };
      return session.run ? { ...session, run: { ...session.run, error } } : session;
    }
    case 'llm_stream_reset': {
      if (!session.run) return session;
      const { parts } = session.run;
      const kept = parts.findLastIndex(({ kind }) => kind !== 'text' && kind !== 'thinking') + 1;
      return { ...session, run: { ...session.run, parts: parts.slice(0, kept) } };
    }
    default: {
      const change = sessionReplyEventOf(event, session.run?.parts ?? []);
      // A frame that trails its run's end starts no new run: the status does that.
      if (!change || !session.run || session.run.ended) return session;
      const parts = foldReply(session.run.parts, change);
      return {
        ...session,
        run: {
          ...session.run,
          parts: change.type === 'asked' ? withAnswers(parts, session.answers) : parts,
        },
      };
    }
  }
}

/** The session once the server has said that nothing runs in it. */
export function ended(session: SessionState, phase: Phase): SessionState {
  const { run } = session;
  const lastRun = outcomeOf(phase);
  if (!run || run.ended) return lastRun === session.lastRun ? session : { ...session, lastRun };
  return marked({ ...session, lastRun, run: { ...run, parts: atRest(run.parts), ended: true } });
}

function isSameRun(run: SessionRun, executionId?: string): boolean {
  return !executionId || !run.executionId || run.executionId === executionId;
}

/** The run that is under way, or else a new one. */
function runOf(
  { run }: SessionState,
  executionId: string | undefined,
  partial: boolean,
): SessionRun {
  return run && !run.ended && isSameRun(run, executionId)
    ? { ...run, executionId: executionId ?? run.executionId }
    : { executionId, parts: [], partial, ended: false };
}
