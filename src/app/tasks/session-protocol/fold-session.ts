import { isActive, outcomeOf, type Phase, type Todo } from '../../../protocol/session-api';
import type { SessionEvent } from '../../../protocol/session-events';
import type { PlanItem } from '../../../protocol/task-events';
import type { SessionRun } from '../../storage/pending';
import type { ReplyPart } from '../../storage/reply-part';
import type { JournalRecord } from '../../stream-host/journal-entry';
import { foldAnswers, withAnswers } from '../reply/asks';
import { atRest, foldReply, withText, type ReplyEvent } from '../reply/reply';
import { decodeAnswer } from './session-answers';
import { sessionReplyEventOf } from './session-reply';
import type { SessionState } from './session-state';

const MOST_ACTIVITIES = 50;

/** The session, noted as one that must be fetched again. */
export function outdated(session: SessionState): SessionState {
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
    case 'gap':
      return outdated({
        ...session,
        nextMessageId: undefined,
        run: run && !run.ended ? afterGap(run, record.kind === 'attached') : run,
      });
    case 'stop':
      return { ...session, stop: { executionId: record.executionId ?? run?.executionId } };
    case 'stop_done':
      return outdated({ ...session, stop: undefined });
    case 'answer':
    case 'answer_done': {
      const answers = foldAnswers(session.answers, record);
      return {
        ...session,
        answers,
        run: run && { ...run, parts: withAnswers(run.parts, answers, decodeAnswer) },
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
      // IDLE alone ends nothing. If it is true, REST will say so too.
      if (event.phase === 'IDLE') return session.run ? outdated(session) : session;
      if (!isActive(event.phase)) return ended(session, event.phase);
      const run = runOf(session, event, true);
      const whole = event.text !== undefined && {
        parts: withText(run.parts, event.text),
        partial: false,
        beforeGap: undefined,
      };
      return { ...session, nextMessageId: undefined, run: { ...run, ...whole } };
    }
    case 'session_status': {
      if (event.phase === 'IDLE') return session;
      const begun = { ...session, nextMessageId: undefined };
      if (isActive(event.phase)) return { ...begun, run: runOf(session, event, false) };
      const stale = session.run && !session.run.ended && !isSameRun(session.run, event.executionId);
      return outdated(stale ? session : ended(begun, event.phase));
    }
    case 'user_message_saved':
    case 'queue_message_consumed':
      return outdated({ ...session, nextMessageId: event.messageId });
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
    default: {
      const { run } = session;
      // Only a status starts a run, so a frame that comes after its run has ended is dropped.
      if (!run || run.ended) return session;
      const next = foldRun(run, event, session.answers);
      return next === run ? session : { ...session, run: next };
    }
  }
}

function foldRun(
  run: SessionRun,
  event: SessionEvent,
  answers: SessionState['answers'],
): SessionRun {
  const { parts, stepStart } = run;
  if (event.type === 'thinking_start') return { ...run, stepStart: parts.length };
  if (event.type === 'llm_stream_reset')
    return {
      ...run,
      parts: parts.slice(0, stepStart ?? parts.findLastIndex((part) => !isProse(part)) + 1),
    };
  const change = sessionReplyEventOf(event, parts);
  if (!change) return run;
  if (change.type !== 'asked') return { ...run, parts: foldStep(run, change) };
  return {
    ...run,
    parts: withAnswers(foldReply(parts, change), answers, decodeAnswer),
    waitsElsewhere: false,
  };
}

/** Mao stores each step as a message of its own, so a step's text never joins the one before. */
function foldStep({ parts, stepStart }: SessionRun, change: ReplyEvent): readonly ReplyPart[] {
  const opens =
    stepStart === parts.length && (change.type === 'delta' || change.type === 'thinking');
  return opens ? [...parts, ...foldReply([], change)] : foldReply(parts, change);
}

/** Text is never joined across a gap. After a subscribe, the server repeats the asks still open. */
function afterGap(run: SessionRun, subscribed: boolean): SessionRun {
  const repeated = (part: ReplyPart): boolean =>
    subscribed && part.kind === 'ask' && part.status === 'open';
  return {
    ...run,
    parts: run.parts.filter((part) => !isProse(part) && !repeated(part)),
    beforeGap: [...(run.beforeGap ?? []), ...run.parts.filter(isProse)],
    stepStart: undefined,
    partial: true,
  };
}

function isProse({ kind }: ReplyPart): boolean {
  return kind === 'text' || kind === 'thinking';
}

/** The session once the server has said that nothing runs in it. */
export function ended(session: SessionState, phase: Phase): SessionState {
  const { run } = session;
  const lastRun = outcomeOf(phase);
  if (!run || run.ended) return lastRun === session.lastRun ? session : { ...session, lastRun };
  const seen = lastRun === 'completed' ? run.parts : [...(run.beforeGap ?? []), ...run.parts];
  const rest = { parts: atRest(seen), beforeGap: undefined, waitsElsewhere: false };
  return outdated({ ...session, lastRun, run: { ...run, ...rest, ended: true, outcome: lastRun } });
}

function isSameRun(run: SessionRun, executionId?: string): boolean {
  return !executionId || !run.executionId || run.executionId === executionId;
}

/** The run that is under way, or else a new one. */
function runOf(
  { run, nextMessageId: messageId }: SessionState,
  { executionId, phase }: { executionId?: string; phase: Phase },
  partial: boolean,
): SessionRun {
  const current =
    run && !run.ended && isSameRun(run, executionId)
      ? { ...run, executionId: executionId ?? run.executionId }
      : { executionId, messageId, parts: [], partial, ended: false, earlier: unfinishedRuns(run) };
  const askedHere = current.parts.some((part) => part.kind === 'ask' && part.status !== 'closed');
  return { ...current, waitsElsewhere: phase === 'WAITING_APPROVAL' && !askedHere };
}

/** The stopped or failed runs up to and including this one, oldest first. */
export function unfinishedRuns(run?: SessionRun): SessionRun[] {
  const unfinished = run?.ended && run.outcome !== 'completed';
  return [...(run?.earlier ?? []), ...(unfinished ? [{ ...run, earlier: undefined }] : [])];
}
