import { fieldsOf } from '../../../protocol/sse';
import { TaskEvent } from '../../../protocol/task-events';
import type { PendingTask } from '../../storage/pending';
import type { Outcome } from '../../storage/records';
import type { JournalRecord } from '../../stream-host/journal-entry';
import { foldAnswers, withAnswers } from '../reply/answers';
import { CUT_OFF, foldReply, replyEventOf, textOf, withText } from '../reply/reply';

/** A pending task in memory. One that has an `ending` leaves with the next checkpoint. */
export interface LiveTask extends PendingTask {
  readonly ending?: Outcome | { readonly kind: 'completed' };
  /** A session server's id for its message. */
  readonly messageId?: number;
}

/** What is still taken from a stream that has a gap: it does not depend on what was missed. */
const SELF_CONTAINED = ['ask', 'ask_done', 'error'];

const EMPTY_DRAFT = { draft: [], firstEventId: undefined, lastEventId: undefined } as const;

/** The task after one more entry of its stream. */
export function foldTask(task: LiveTask, record: JournalRecord): LiveTask {
  if (task.ending) return task;
  switch (record.kind) {
    case 'attached': {
      const known = { ...accepted(task), taskId: task.taskId ?? record.taskId };
      if (record.cursor === undefined) return { ...known, ...EMPTY_DRAFT, needsSync: false };
      return { ...known, needsSync: record.cursor !== task.lastEventId };
    }
    case 'event':
      return foldEvent(task, record);
    case 'gap':
      if (task.protocol === 'task') return { ...task, needsSync: true };
      // The missing entry may have been `sending`.
      return task.state === 'unsent' ? { ...task, state: 'in_doubt' } : task;
    case 'stop':
      return task.stopped ? task : { ...task, stopped: true, refusal: undefined };
    case 'answer':
    case 'answer_done': {
      const answers = foldAnswers(task.answers, record);
      return { ...task, answers, draft: withAnswers(task.draft, answers) };
    }
    case 'rejected': {
      const { error, code, traceId } = record;
      return { ...task, ending: { kind: 'failed', error, code, traceId } };
    }
    case 'abandoned':
      return { ...task, ending: { kind: 'abandoned' } };
    case 'session_created':
      return { ...task, sessionId: record.sessionId };
    case 'sending':
      return {
        ...task,
        state: 'in_doubt',
        sessionId: record.sessionId,
        afterMessageId: record.afterMessageId,
      };
    case 'accepted':
      return { ...accepted(task), messageId: record.messageId };
    case 'finished': {
      const { outcome, error = '' } = record;
      if (outcome === 'failed') return { ...task, ending: { kind: 'failed', error } };
      return { ...task, ending: { kind: outcome === 'cancelled' ? 'stopped' : 'completed' } };
    }
    case 'posting':
      return task.state === 'unsent' ? { ...task, state: 'in_doubt' } : task;
    case 'refused': {
      const { status, error, traceId } = record;
      return { ...task, refusal: { status, error, traceId } };
    }
    case 'stop_done':
      return task;
  }
}

function accepted(task: LiveTask): LiveTask {
  return task.state === 'started' ? task : { ...task, state: 'accepted', refusal: undefined };
}

function foldEvent(
  before: LiveTask,
  { type, cursor, data }: Extract<JournalRecord, { kind: 'event' }>,
): LiveTask {
  const event = TaskEvent.safeParse({ ...fieldsOf(data), type }).data;
  let task = before;
  if (task.needsSync) {
    const whole = event?.type === 'end' && event.text !== undefined;
    if (!whole && !SELF_CONTAINED.includes(type)) return task;
  } else if (cursor !== undefined) {
    // A server that ignores the cursor starts again from its first event.
    if (type === 'ack' && cursor === task.firstEventId) task = { ...task, ...EMPTY_DRAFT };
    task = { ...task, firstEventId: task.firstEventId ?? cursor, lastEventId: cursor };
  }

  if (!event) return task;
  switch (event.type) {
    case 'ack':
      return { ...task, taskId: task.taskId ?? event.task_id };
    case 'end': {
      const draft = event.text === undefined ? task.draft : withText(task.draft, event.text);
      return {
        ...task,
        draft: event.cut_off ? [...draft, CUT_OFF] : draft,
        ending: { kind: 'completed' },
      };
    }
    case 'error': {
      const { error, code, trace_id: traceId, text = '' } = event;
      return {
        ...task,
        // The server's text may only add to what the user has seen.
        draft: text.startsWith(textOf(task.draft)) ? withText(task.draft, text) : task.draft,
        ending:
          code === 'cancelled' ? { kind: 'stopped' } : { kind: 'failed', error, code, traceId },
      };
    }
    default: {
      const change = replyEventOf(event);
      const draft = change ? foldReply(task.draft, change) : task.draft;
      // No cursor covers an event that has none, so a reconnect must start from the beginning.
      if (change && cursor === undefined && !task.needsSync)
        task = { ...task, lastEventId: undefined };
      return {
        ...task,
        state: 'started',
        draft: type === 'ask' ? withAnswers(draft, task.answers) : draft,
      };
    }
  }
}
