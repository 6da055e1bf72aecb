import type * as acp from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import { lenient } from '../../../../src/protocol/lenient.ts';
import { contentOf } from '../updates.ts';
import { chunkTextOf, exitOf, isToolUpdate, type ToolUpdate } from './dialect.ts';
import { Delegation, subagentBegun, subagentEnded, subagentState } from './tool-subagents.ts';

/** What Qwen puts before a message, for its model alone. */
const REMINDERS = /^(<system-reminder>.*?<\/system-reminder>\s*)+/s;

const text = lenient(z.string());

const Meta = z.catch(
  z.object({
    toolName: text,
    /** Set on all that a sub-agent sends. */
    parentToolCallId: text,
    /** Set on a message that Qwen wrote itself, and on one that steered a turn. */
    source: text,
    usage: lenient(z.object({ totalTokens: z.number() })),
    backgroundTask: lenient(z.object({ toolUseId: text, status: z.string() })),
    qwenTranscript: lenient(z.object({ sourceRecordIds: z.array(z.string()) })),
  }),
  {},
);
const ShellResult = z.object({
  type: z.literal('shell_result'),
  output: z.string(),
  exitCode: z.number(),
});
const InBackground = z.object({ executionMode: z.literal('background') });

/** Restates Qwen's updates. It sends usage on empty chunks, and sub-agents in the parent's session. */
export class QwenUpdates {
  /** The sub-agent that made each tool call, by the id of the call that started it. */
  readonly subagentOfCall = new Map<string, string>();
  readonly #subagents = new Set<string>();

  translate(notification: acp.SessionNotification, replaying: boolean): acp.SessionNotification[] {
    const { sessionId, update } = notification;
    const {
      parentToolCallId: parent,
      source,
      usage,
      backgroundTask,
      qwenTranscript,
    } = Meta.parse(update._meta);
    if (usage) {
      const used = { sessionUpdate: 'usage_update', used: usage.totalTokens, size: 0 } as const;
      return parent ? [] : [{ sessionId, update: used }];
    }
    if (update.sessionUpdate === 'user_message_chunk') {
      if (source && source !== 'mid_turn_message_injected') return [];
      const said = chunkTextOf(update, 'user_message_chunk')?.replace(REMINDERS, '') ?? '';
      const content = { type: 'text', text: said } as const;
      const messageId = qwenTranscript?.sourceRecordIds[0];
      return [{ sessionId, update: { ...update, content, messageId } }];
    }
    if (source === 'background_task_completed') {
      // The turn that follows begins with the same words.
      const id = backgroundTask?.toolUseId;
      return id && this.#subagents.delete(id)
        ? subagentEnded(sessionId, id, backgroundTask.status !== 'completed')
        : [];
    }
    if (source === 'background_notification' && update.sessionUpdate === 'agent_message_chunk') {
      // These words are about the turn, and would run into its reply.
      const title = update.content.type === 'text' ? update.content.text : '';
      return [{ sessionId, update: { sessionUpdate: 'notice', severity: 'info', title } }];
    }
    if (!isToolUpdate(update)) return [{ sessionId: parent ?? sessionId, update }];
    if (parent) this.subagentOfCall.set(update.toolCallId, parent);
    return this.#translateTool(parent ?? sessionId, update, replaying);
  }

  #translateTool(
    sessionId: string,
    update: ToolUpdate,
    replaying: boolean,
  ): acp.SessionNotification[] {
    const { toolCallId: id, status, rawInput, rawOutput } = update;
    const notification = { sessionId, update };
    const shell = ShellResult.safeParse(rawOutput).data;
    if (shell)
      return [
        {
          sessionId,
          update: { ...update, content: contentOf(shell.output), ...exitOf(shell.exitCode) },
        },
      ];
    if (replaying || Meta.parse(update._meta).toolName !== 'agent') return [notification];

    const delegation = Delegation.safeParse(rawInput).data;
    if (delegation && status === 'in_progress' && !this.#subagents.has(id)) {
      this.#subagents.add(id);
      return [notification, ...subagentBegun(sessionId, id, delegation)];
    }
    if ((status !== 'completed' && status !== 'failed') || !this.#subagents.has(id))
      return [notification];
    if (InBackground.safeParse(rawOutput).success)
      return [subagentState(sessionId, id, { state: 'running' }), notification];
    this.#subagents.delete(id);
    return [...subagentEnded(sessionId, id, status === 'failed'), notification];
  }
}
