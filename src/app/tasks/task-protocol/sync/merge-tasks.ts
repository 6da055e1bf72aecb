import type { TaskRow } from '../../../../protocol/conversation-api';
import type { Statement } from '../../../storage/database';
import type { MessageOutline } from '../../../storage/message-repository';
import { replyId, WITHDRAWN, type Conversation } from '../../../storage/records';
import { MESSAGES, PENDING_TASKS } from '../../../storage/tables';
import { accepted } from '../../engine/fold-request';
import { tasksIn, type Ending, type Work } from '../../engine/work-state';
import { atRest, replyOf } from '../../reply/reply';
import { endingOf, type Post } from '../fold-task';
import { followedTask, isFreeStream } from '../followed-task';
import { replyStatements } from '../task-result';
import { arrange } from './ordinals';

/** The codes with which a device gives up on a task whose result the server may still have. */
const GIVEN_UP = ['expired', 'too_large', 'unknown_task'];

/** What a device holds of one conversation. */
export interface Copy {
  readonly conversation: Conversation;
  readonly messages: readonly MessageOutline[];
  readonly work: Work;
}

export interface Merge {
  readonly statements: readonly Statement[];
  /** The pending rows that have a new place. */
  readonly moved: readonly Post[];
  /** The rows whose message has reached the server, though no answer had said so. */
  readonly arrived: readonly Post[];
  /** The new rows, for tasks that were started elsewhere. */
  readonly followed: readonly Post[];
}

/**
 * Merges a page of the server's tasks into a copy. A pending row is ended only by its own stream, so
 * a Stop that it owes is never dropped, and a request with a result is never reopened. With `follow`, every
 * task that has no result and no pending row gets a row.
 */
export function mergeTasks(copy: Copy, rows: readonly TaskRow[], follow: boolean): Merge {
  const { conversation, messages, work } = copy;
  const { id: conversationId, serverId } = conversation;
  const held = new Map(messages.map((message) => [message.id, message]));
  const posts = tasksIn(work, conversationId).filter((task) => task.protocol === 'task');
  const pending = new Map(posts.map((task) => [task.requestId, task]));
  const byRequest = new Map(rows.map((row) => [row.request_id, row]));

  const orders = new Map([
    ...messages.flatMap(({ id, serverOrder }) =>
      serverOrder === undefined ? [] : [[id, serverOrder] as const],
    ),
    ...rows.map(({ request_id, order }) => [request_id, order] as const),
  ]);
  const ordinals = arrange(messages, orders, (id) => pending.has(id));
  const moves = messages
    .filter(({ id, ordinal }) => ordinals.get(id) !== ordinal)
    .map(({ id }) => MESSAGES.update({ conversationId, id, ordinal: ordinals.get(id) }));

  const isAnswered = (id: string): boolean =>
    held.has(replyId(id)) || Boolean(held.get(id)?.steeredInto);
  // A late post makes a new task of a request that a restored server had forgotten.
  const isRevived = (id: string): boolean => {
    const { outcome, taskId } = held.get(id) ?? {};
    const row = byRequest.get(id);
    const wasForgotten = outcome?.kind === 'failed' && outcome.code === 'unknown_task';
    return wasForgotten && row !== undefined && !row.events && row.task_id !== taskId;
  };
  const revivals = [...byRequest.keys()]
    .filter(isRevived)
    .map((id) => MESSAGES.update({ conversationId, id, outcome: undefined, parts: [] }));
  const stored = rows.flatMap((row) => {
    const message = held.get(row.request_id);
    const open = !pending.has(row.request_id) && !isAnswered(row.request_id);
    return [
      ...messageStatements(conversationId, row, message),
      ...(open ? resultStatements(conversationId, row, message) : []),
    ];
  });

  const placed = posts.map((task) => ({
    ...task,
    ordinal: ordinals.get(task.requestId) ?? task.ordinal,
  }));
  const moved = placed.filter(
    ({ requestId, ordinal }) => ordinal !== pending.get(requestId)?.ordinal,
  );
  const arrived = placed.flatMap((task) => {
    const taskId = byRequest.get(task.requestId)?.task_id;
    return taskId && !task.taskId ? { ...accepted(task), taskId } : [];
  });
  const followed = [...(follow ? orders : [])].flatMap(([requestId, ordinal]) => {
    const [message, row] = [held.get(requestId), byRequest.get(requestId)];
    const settled =
      row?.events || (message?.outcome && !isRevived(requestId)) || isAnswered(requestId);
    const taskId = row?.task_id ?? message?.taskId;
    if (settled || !taskId || !isFreeStream(requestId, work)) return [];
    return followedTask({ serverId, conversationId, requestId, taskId, ordinal });
  });

  return {
    moved,
    arrived,
    followed,
    statements: [
      ...moves,
      ...stored,
      ...revivals,
      // The draft is left as it is stored, since only a checkpoint knows the cursor that covers it.
      ...[...moved, ...arrived].map(({ requestId, ordinal, taskId, state, refusal }) =>
        PENDING_TASKS.update({ requestId, ordinal, taskId, state, refusal }),
      ),
      ...followed.map((task) => PENDING_TASKS.insert(task)),
    ],
  };
}

function messageStatements(
  conversationId: string,
  row: TaskRow,
  held?: MessageOutline,
): Statement[] {
  const { request_id: id, task_id: taskId, order: serverOrder, origin, text, attachments } = row;
  const known = { conversationId, id, taskId, serverOrder };
  if (held) return held.serverOrder === serverOrder ? [] : [MESSAGES.update(known)];
  const content = { text, attachments, origin, parts: [], createdAt: row.created_at };
  return [MESSAGES.insert({ ...known, ...content, role: 'user', ordinal: serverOrder })];
}

/** Stores a finished task's result, unless the device has a better one. */
function resultStatements(
  conversationId: string,
  row: TaskRow,
  held?: MessageOutline,
): Statement[] {
  const { request_id: id, task_id: taskId, order: ordinal, events = [] } = row;
  const last = events.at(-1);
  if (last?.type !== 'end' && last?.type !== 'error') return [];
  const ending = endingOf(last);
  if (!replaces(ending, held?.outcome)) return [];
  const draft = replyOf(events);
  if (ending.kind !== 'completed') {
    const outcome = ending.kind === 'stopped' && !row.started ? WITHDRAWN : ending;
    return [MESSAGES.update({ conversationId, id, outcome, parts: atRest(draft) })];
  }
  return [
    MESSAGES.update({ conversationId, id, outcome: undefined, parts: [] }),
    ...replyStatements(
      { requestId: id, conversationId, ordinal, taskId, draft, ending },
      row.created_at,
    ),
  ];
}

function replaces(ending: Ending, outcome: MessageOutline['outcome']): boolean {
  if (outcome?.kind !== 'failed') return outcome?.kind !== 'stopped' || ending.kind === 'completed';
  // After a conflict, the server's task under this id is some other message's.
  if (outcome.code === 'request_conflict') return false;
  return ending.kind === 'completed' || GIVEN_UP.includes(outcome.code ?? '');
}
