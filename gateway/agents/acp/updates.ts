import { randomUUID } from 'node:crypto';
import type * as acp from '@agentclientprotocol/sdk';
import type { AgentReport } from '../agent-conversation.ts';
import type { AgentEvent } from '../agent.ts';

/** What belongs in a reply. */
export type Output =
  | { readonly type: 'event'; readonly event: AgentEvent; readonly messageId?: string }
  | { readonly type: 'tool'; readonly call: acp.ToolCallUpdate };

/** What an ACP update means to the gateway. */
export type Update =
  | Output
  | { readonly type: 'user'; readonly text: string; readonly messageId?: string }
  | { readonly type: 'report'; readonly report: AgentReport }
  | { readonly type: 'config'; readonly options: acp.SessionConfigOption[] }
  | { readonly type: 'mode'; readonly mode: string }
  | { readonly type: 'subagent'; readonly subagent: acp.SubagentUpdate }
  /** A message between two sessions. The first that a sub-agent gets is its task. */
  | { readonly type: 'message'; readonly text: string; readonly whole: boolean }
  | { readonly type: 'ignored' };

const IGNORED: Update = { type: 'ignored' };

const COMPACTION_STATUSES: Record<string, acp.ToolCallStatus> = {
  in_progress: 'in_progress',
  completed: 'completed',
};

/** Reads every kind of update that ACP has. The compiler refuses a kind that is left out. */
export function readUpdate(update: acp.SessionUpdate): Update {
  switch (update.sessionUpdate) {
    case 'user_message_chunk': {
      // What the agent added for its model alone is no part of what the user said.
      if (update.content.annotations?.audience?.includes('user') === false) return IGNORED;
      const text = update.content.type === 'text' ? update.content.text : '';
      return { type: 'user', text, messageId: update.messageId ?? undefined };
    }
    case 'agent_message_chunk':
      return update.content.type === 'image' ? imageOf(update.content) : chunkOf('delta', update);
    case 'agent_thought_chunk':
      return chunkOf('thinking', update);
    case 'tool_call':
      return { type: 'tool', call: { ...update, status: update.status ?? 'pending' } };
    case 'tool_call_update':
      return { type: 'tool', call: update };
    case 'plan':
      return planOf(update.entries);
    case 'plan_update': {
      const { plan } = update;
      if (plan.type === 'items') return planOf(plan.entries);
      return noteOf(plan.planId, 'Plan', 'completed', plan.content);
    }
    case 'plan_removed':
      return planOf([]);
    case 'available_commands_update': {
      const commands = update.availableCommands.map(({ name, description, input }) => ({
        name: name.replace(/^\//, ''),
        description: description || undefined,
        hint: input?.hint || undefined,
      }));
      return { type: 'report', report: { type: 'commands', commands } };
    }
    case 'current_mode_update':
      return { type: 'mode', mode: update.currentModeId };
    case 'config_option_update':
      return { type: 'config', options: update.configOptions };
    case 'session_info_update':
      // Its other field is the time of the last change, which the gateway knows itself.
      return update.title
        ? { type: 'report', report: { type: 'title', title: update.title } }
        : IGNORED;
    case 'usage_update': {
      const { used, size } = update;
      const cost = update.cost
        ? { amount: update.cost.amount, currency: update.cost.currency }
        : undefined;
      return { type: 'report', report: { type: 'usage', used, size, cost } };
    }
    case 'notice': {
      const text = [update.title, update.description].filter(Boolean).join(': ');
      return { type: 'event', event: { type: 'notice', text } };
    }
    case 'compaction_update': {
      const status = COMPACTION_STATUSES[update.status] ?? 'failed';
      const text = update.error ?? update.summary?.map(textOf).join('');
      return noteOf(update.compactionId, 'Compact the conversation', status, text);
    }
    case 'compaction_summary_chunk':
      // The summary is written for the model, and only repeats what the user has read.
      return IGNORED;
    case 'subagent_update':
      return { type: 'subagent', subagent: update };
    case 'session_message': {
      const text = update.content?.map(textOf).join('');
      return text ? { type: 'message', text, whole: true } : IGNORED;
    }
    case 'session_message_chunk':
      return { type: 'message', text: textOf(update.content), whole: false };
  }
}

export function textOf(block: acp.ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return block.uri;
  if (block.type === 'resource' && 'text' in block.resource) return block.resource.text;
  return `[${block.type}]`;
}

/** A tool's content that holds one text. */
export function contentOf(text: string): acp.ToolCallContent[] {
  return [{ type: 'content', content: { type: 'text', text } }];
}

function chunkOf(type: 'delta' | 'thinking', { content, messageId }: acp.ContentChunk): Output {
  return {
    type: 'event',
    event: { type, text: textOf(content) },
    messageId: messageId ?? undefined,
  };
}

function planOf(entries: readonly acp.PlanEntry[]): Output {
  const items = entries.map(({ content, status }) => ({ text: content, status }));
  return { type: 'event', event: { type: 'plan', items } };
}

/** Only a tool can carry an image to the phone. */
function imageOf(content: acp.ContentBlock): Output {
  const call = { toolCallId: randomUUID(), title: 'Image', status: 'completed' } as const;
  return { type: 'tool', call: { ...call, content: [{ type: 'content', content }] } };
}

/** Shows, as a tool, a piece of the agent's own work that later updates replace. */
function noteOf(
  toolCallId: string,
  title: string,
  status: acp.ToolCallStatus,
  text?: string,
): Output {
  const content = text ? contentOf(text) : undefined;
  return { type: 'tool', call: { toolCallId, title, kind: 'think', status, content } };
}
