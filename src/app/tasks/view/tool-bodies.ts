import { inject, Injectable } from '@angular/core';
import type { Tool } from '../../../protocol/task-events';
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

  /**
   * The whole tool. It rejects with a `ServerProblem` if only the server has it and cannot give it.
   * Without `keep`, what is fetched is not stored.
   */
  async load(owner: ToolOwner, part: ToolPart, { keep } = { keep: true }): Promise<ToolPart> {
    const kept = await this.kept(owner, part);
    if (kept) return kept;
    const { conversationId } = owner;
    const serverId = this.#conversations.all().get(conversationId)?.serverId;
    const taskId = await this.#taskIdOf(owner);
    if (!serverId || !taskId) throw new ServerProblem('not_found');
    const tool = await this.#client.tool(serverId, taskId, part.id);
    // The conversation may have been erased during the fetch.
    const exists = this.#conversations.all().get(conversationId)?.deleted === false;
    if (keep && exists && part.status !== 'running')
      await this.#db.write([TOOL_BODIES.insert({ conversationId, taskId, toolId: part.id, tool })]);
    return withBody(part, tool);
  }

  /** The whole tool, if this device has it. */
  async kept(owner: ToolOwner, part: ToolPart): Promise<ToolPart | undefined> {
    if (!part.more) return part;
    const taskId = (await this.#taskIdOf(owner)) ?? '';
    const clause = 'WHERE conversation_id = ? AND task_id = ? AND tool_id = ?';
    const [row] = await this.#db.query(
      TOOL_BODIES.select(clause, owner.conversationId, taskId, part.id),
    );
    return row && withBody(part, TOOL_BODIES.read(row).tool);
  }

  async #taskIdOf({ conversationId, requestId }: ToolOwner): Promise<string | undefined> {
    const task = this.#coordinator.now.tasks.get(requestId);
    if (task?.protocol === 'task' && task.conversationId === conversationId) return task.taskId;
    return (await this.#messages.outline(conversationId, requestId))?.taskId;
  }
}

function withBody(part: ToolPart, tool: Tool): ToolPart {
  return { ...toolPartOf(tool, part), status: part.status };
}
