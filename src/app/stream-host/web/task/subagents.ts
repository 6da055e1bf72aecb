import { fieldsOf, idOf } from '../../../../protocol/sse';
import type { TaskRequest } from '../../definitions';

/** The request that follows the task of a `subagent` event, if the event names one. */
export function subagentRequest(serverId: string, data: string): TaskRequest | undefined {
  const fields = fieldsOf(data);
  const taskId = idOf(fields['task_id']);
  const requestId = idOf(fields['request_id']);
  const conversationId = idOf(fields['conversation_id']);
  if (!taskId || !requestId || !conversationId) return undefined;
  return {
    protocol: 'task',
    serverId,
    requestId,
    conversationId,
    taskId,
    title: idOf(fields['title']) ?? '',
    text: '',
    attachments: [],
    answers: [],
    accepted: true,
    stopped: false,
    subagent: true,
  };
}
