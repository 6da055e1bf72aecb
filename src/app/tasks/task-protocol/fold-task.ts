import { fieldsOf } from '../../../protocol/sse';
import type { AnswerBody } from '../../../protocol/task-api';
import { TaskEvent } from '../../../protocol/task-events';
import type { PendingPost } from '../../storage/pending';
import type { Choice } from '../../storage/reply-part';
import type { JournalRecord } from '../../stream-host/journal-entry';
import { accepted, foldRequest, taskChange } from '../engine/fold-request';
import {
  CHECKPOINT,
  combined,
  type Change,
  type Effect,
  type LiveTask,
} from '../engine/work-state';
import { foldAnswers, withAnswers } from '../reply/asks';
import { CUT_OFF, foldReply, replyEventOf, textOf, withText } from '../reply/reply';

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

function decodeAnswer(body: string): Choice[] {
  const answer = fieldsOf(body) as AnswerBody;
  return [
    'option_id' in answer
      ? { optionIds: [answer.option_id] }
      : { optionIds: [], text: 'text' in answer ? answer.text : undefined },
  ];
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
      // Any other known event, `typing` included, means that the agent has started.
      const change = replyEventOf(event);
      const draft = change ? foldReply(task.draft, change) : task.draft;
      // No cursor covers an event that has none, so a reconnect must start from the beginning.
      if (change && cursor === undefined && !task.needsSync)
        task = { ...task, lastEventId: undefined };
      return {
        ...task,
        state: 'started',
        draft: type === 'ask' ? withAnswers(draft, task.answers, decodeAnswer) : draft,
      };
    }
  }
}
