import type { Subagent } from '../../../protocol/task-events';
import { titleOf } from '../../../protocol/title';
import { newConversation } from '../../storage/conversation-repository';
import type { PendingPost } from '../../storage/pending';
import type { Conversation } from '../../storage/records';
import { CONVERSATIONS, MESSAGES, PENDING_TASKS } from '../../storage/tables';
import { EVERY_STREAM, sessionOf, USER_STREAM } from '../../stream-host/journal-entry';
import type { Change, Work } from '../engine/work-state';
import { repairOf, type Post } from './fold-task';

type Identity = Pick<
  PendingPost,
  'serverId' | 'conversationId' | 'requestId' | 'taskId' | 'ordinal'
>;

/** Whether a request id can name a new stream. A script may have chosen any id at all. */
export function isFreeStream(requestId: string, { tasks }: Work): boolean {
  const reserved =
    [EVERY_STREAM, USER_STREAM].includes(requestId) || sessionOf(requestId) !== undefined;
  return !reserved && !tasks.has(requestId);
}

/**
 * The pending row of a task that was started elsewhere. The host may have been following it already,
 * so the row counts as having missed events until a stream opens from the start.
 */
export function followedTask(identity: Identity): PendingPost {
  const nothing = { text: '', attachments: [], draft: [], answers: [] };
  const state = { state: 'accepted', stopped: false, needsSync: true } as const;
  return { ...identity, ...nothing, ...state, protocol: 'task', createdAt: Date.now() };
}

/** Makes a sub-agent's conversation, message and pending row, in the checkpoint that passes its event. */
export function subagentChange(
  event: Subagent,
  { taskId: spawnedBy, serverId, conversationId: parentId }: Post,
  parent: Conversation | undefined,
  conversationId: string,
): Change {
  const { request_id: requestId, task_id: taskId, conversation_id: remoteId, order } = event;
  if (requestId === undefined || taskId === undefined) return {};
  // A parent that is a sub-agent itself may not have been stored yet.
  const { agent, folder, remoteId: remoteParent = parentId } = parent ?? {};
  const task = followedTask({ serverId, conversationId, requestId, taskId, ordinal: order ?? 1 });
  const start = newConversation(
    conversationId,
    { serverId, agent, folder },
    'task',
    titleOf(event.title),
  );
  const { ordinal, createdAt } = task;
  const message = { id: requestId, conversationId, ordinal, createdAt, taskId, serverOrder: order };
  const statements = [
    CONVERSATIONS.insert({ ...start, remoteId, remoteParent, spawnedBy }, 'IGNORE'),
    MESSAGES.insert(
      { ...message, role: 'user', text: event.task, parts: [], attachments: [] },
      'IGNORE',
    ),
    PENDING_TASKS.insert(task),
  ];
  return { tasks: [task], effects: [{ kind: 'checkpoint', statements }, repairOf(task)] };
}
