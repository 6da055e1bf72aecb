import { fieldsOf } from '../../../protocol/sse';
import { TaskEvent } from '../../../protocol/task-events';
import type { PendingPost } from '../../storage/pending';
import type { AgentReport } from '../../storage/records';
import type { JournalRecord } from '../../stream-host/journal-entry';
import { accepted, foldRequest, taskChange } from '../engine/fold-request';
import {
  CHECKPOINT,
  combined,
  type Change,
  type Effect,
  type Ending,
  type LiveTask,
} from '../engine/work-state';
import { decodeAnswer } from '../reply/answer-body';
import { foldAnswers, withAnswers } from '../reply/asks';
import { endedReply, foldReply, replyEventOf } from '../reply/reply';

export type Post = LiveTask<PendingPost>;

/** These events are taken even from a stream that has a gap, since they need nothing before them. */
const SELF_CONTAINED = ['ask', 'ask_done', 'error'];

const EMPTY_DRAFT = { draft: [], firstEventId: undefined, lastEventId: undefined } as const;

/** What one entry of a task's stream changes. */
export function foldTask(before: Post, record: JournalRecord): Change {
  const task = foldRecord(before, record);
  const asks = record.kind === 'event' && record.type === 'ask';
  const missed = task.needsSync && (record.kind === 'gap' || record.kind === 'attached');
  return combined(taskChange(task, record), {
    effects: [
      ...(asks || task.taskId !== before.taskId ? [CHECKPOINT] : []),
      ...(missed ? [repairOf(task)] : []),
    ],
  });
}

export function repairOf({ protocol, serverId, requestId: stream }: Post): Effect {
  return { kind: 'repair', target: { protocol, serverId, stream } };
}

export function endingOf(event: Extract<TaskEvent, { type: 'end' | 'error' }>): Ending {
  if (event.type === 'end') return { kind: 'completed', steeredInto: event.steered_into };
  const { error, code, trace_id: traceId } = event;
  return code === 'cancelled' ? { kind: 'stopped' } : { kind: 'failed', error, code, traceId };
}

/** What the agent has said of itself, after one more event. */
export function reportAfter(
  report: AgentReport | undefined,
  event: TaskEvent,
): AgentReport | undefined {
  switch (event.type) {
    case 'settings':
      return { ...report, settings: event.settings };
    case 'commands':
      return { ...report, commands: event.commands };
    case 'usage':
      return { ...report, usage: { used: event.used, size: event.size, cost: event.cost } };
    default:
      return report;
  }
}

function foldRecord(task: Post, record: JournalRecord): Post {
  switch (record.kind) {
    case 'posting':
      return task.state === 'unsent' ? { ...task, state: 'in_doubt' } : task;
    case 'attached': {
      const known = { ...accepted(task), taskId: task.taskId ?? record.taskId };
      if (record.cursor === undefined) return { ...known, ...EMPTY_DRAFT, needsSync: false };
      return { ...known, needsSync: record.cursor !== task.lastEventId };
    }
    case 'event':
      return foldEvent(task, record);
    case 'gap':
      return { ...task, needsSync: true };
    case 'answer':
    case 'answer_done': {
      const answers = foldAnswers(task.answers, record);
      return { ...task, answers, draft: withAnswers(task.draft, answers, decodeAnswer) };
    }
    default:
      return foldRequest(task, record);
  }
}

function foldEvent(
  before: Post,
  { type, cursor, data }: Extract<JournalRecord, { kind: 'event' }>,
): Post {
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
    case 'end':
    case 'error':
      return {
        ...task,
        // Only a task that had started ends with a text, and its other events may have been missed.
        state: event.text === undefined ? task.state : 'started',
        draft: endedReply(task.draft, event),
        ending: endingOf(event),
        endRev: event.rev,
      };
    default: {
      // Any other known event, `typing` included, means that the agent has started.
      const change = replyEventOf(event);
      const draft = change ? foldReply(task.draft, change) : task.draft;
      // No cursor covers an event that has none, so a reconnect must start from the beginning.
      if (change && cursor === undefined && !task.needsSync)
        task = { ...task, lastEventId: undefined };
      return {
        ...task,
        state: 'started',
        report: reportAfter(task.report, event),
        draft: type === 'ask' ? withAnswers(draft, task.answers, decodeAnswer) : draft,
      };
    }
  }
}
