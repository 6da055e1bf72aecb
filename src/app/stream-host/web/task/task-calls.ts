import { fieldsOf } from '../../../../protocol/sse';
import type { MessageBody } from '../../../../protocol/task-api';
import type { ServerConfig, TaskRequest } from '../../definitions';
import type { Call } from '../http/endpoint';

/** How far a task has been followed. */
export interface TaskProgress {
  readonly taskId?: string;
  readonly cursor?: string;
}

/** The call that opens a task's stream. Where it can, that is a `GET`, which can run nothing. */
export function streamCall(
  request: TaskRequest,
  { taskId, cursor }: TaskProgress,
  { conversations }: ServerConfig,
): Call {
  const headers = {
    accept: 'text/event-stream',
    ...(cursor && { 'last-event-id': headerValue(cursor) }),
  };
  if (conversations && taskId) {
    const path = `tasks/${encodeURIComponent(taskId)}/events?view=compact`;
    return { method: 'GET', path, headers };
  }
  const message: MessageBody = {
    ...fieldsOf(request.extraFields ?? '{}'),
    request_id: request.requestId,
    text: request.text,
    conversation_id: request.remoteConversationId ?? request.conversationId,
    agent: request.agent,
    task_id: taskId,
    attachments: request.attachments.length ? request.attachments.map(({ id }) => id) : undefined,
    folder: request.folder,
    agent_session: request.agentSession,
    view: conversations ? 'compact' : undefined,
    after: request.after,
  };
  return { method: 'POST', path: 'message', body: JSON.stringify(message), headers };
}

/**
 * The call that stops a task. A message that the server has never seen tells it its `after` here,
 * so that a follow-up still depends on the message before it.
 */
export function cancelCall({ requestId, descendants, after }: TaskRequest, taskId?: string): Call {
  if (!taskId) return withdrawCall(requestId, after);
  const path = `tasks/${encodeURIComponent(taskId)}/cancel`;
  return { method: 'POST', path, body: JSON.stringify(descendants ? { descendants } : {}) };
}

/** The call that stops a message by its request id, whether or not the server has seen it. */
export function withdrawCall(requestId: string, after?: string): Call {
  const path = `requests/${encodeURIComponent(requestId)}/cancel`;
  return { method: 'POST', path, body: JSON.stringify({ after }) };
}

/** A cursor goes back as its UTF-8 bytes, which `Headers` takes one to a character. */
function headerValue(cursor: string): string {
  const bytes = new TextEncoder().encode(cursor.replace(/[\r\n]/g, ''));
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
}
