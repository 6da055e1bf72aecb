import { inject, Injectable } from '@angular/core';
import { ConversationClient } from '../../servers/conversation-client';
import { ServerProblem } from '../../servers/rest';
import { ConversationRepository } from '../../storage/conversation-repository';
import { Database } from '../../storage/database';
import { MessageRepository } from '../../storage/message-repository';
import type { ToolPart } from '../../storage/reply-part';
import { TOOL_BODIES } from '../../storage/tables';
import { ChatStreamCoordinator } from '../engine/chat-stream-coordinator';
import { toolPartOf } from '../reply/reply';

/** Names the message whose reply holds a tool. */
export interface ToolOwner {
  readonly conversationId: string;
  readonly requestId: string;
}

/** Fetches the input, output and diff that the compact view leaves out, and keeps those of ended tools. */
@Injectable({ providedIn: 'root' })
export class ToolBodies {
  readonly #db = inject(Database);
  readonly #client = inject(ConversationClient);
  readonly #conversations = inject(ConversationRepository);
  readonly #messages = inject(MessageRepository);
  readonly #coordinator = inject(ChatStreamCoordinator);

  /** The whole tool. It rejects with a `ServerProblem` if only the server has it and cannot give it. */
  async load(owner: ToolOwner, part: ToolPart): Promise<ToolPart> {
    if (!part.more) return part;
    const { conversationId } = owner;
    const serverId = this.#conversations.all().get(conversationId)?.serverId;
    const taskId = await this.#taskIdOf(owner);
    if (!serverId || !taskId) throw new ServerProblem('not_found');
    const clause = 'WHERE conversation_id = ? AND task_id = ? AND tool_id = ?';
    const [row] = await this.#db.query(TOOL_BODIES.select(clause, conversationId, taskId, part.id));
    const tool = row
      ? TOOL_BODIES.read(row).tool
      : await this.#client.tool(serverId, taskId, part.id);
    // The conversation may have been erased during the fetch.
    const keeps =
      !row &&
      part.status !== 'running' &&
      this.#conversations.all().get(conversationId)?.deleted === false;
    if (keeps)
      await this.#db.write([TOOL_BODIES.insert({ conversationId, taskId, toolId: part.id, tool })]);
    return { ...toolPartOf(tool, part), status: part.status };
  }

  async #taskIdOf({ conversationId, requestId }: ToolOwner): Promise<string | undefined> {
    const task = this.#coordinator.now.tasks.get(requestId);
    if (task?.protocol === 'task' && task.conversationId === conversationId) return task.taskId;
    return (await this.#messages.outline(conversationId, requestId))?.taskId;
  }
}
