import type * as acp from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import { lenient } from '../../../../src/protocol/lenient.ts';

/** The arguments of a tool that starts a sub-agent. */
export const Delegation = z.object({ description: lenient(z.string()), prompt: z.string() });

/** Announces a sub-agent that its agent shows only as a tool call. Its id is the call's. */
export function subagentBegun(
  sessionId: string,
  id: string,
  { description, prompt }: z.infer<typeof Delegation>,
): acp.SessionNotification[] {
  const content = [{ type: 'text' as const, text: prompt }];
  return [
    { sessionId, update: { sessionUpdate: 'subagent_update', sessionId: id, title: description } },
    { sessionId: id, update: { sessionUpdate: 'session_message', messageId: id, content } },
  ];
}

export function subagentState(
  sessionId: string,
  id: string,
  state: acp.StateUpdate,
): acp.SessionNotification {
  return { sessionId, update: { sessionUpdate: 'subagent_update', sessionId: id, state } };
}

/** Ends such a sub-agent. `lastWords` is its result, if the agent has not streamed that. */
export function subagentEnded(
  sessionId: string,
  id: string,
  failed: boolean,
  lastWords = '',
): acp.SessionNotification[] {
  const content = { type: 'text' as const, text: lastWords };
  return [
    { sessionId: id, update: { sessionUpdate: 'agent_message_chunk', content } },
    subagentState(sessionId, id, { state: 'idle', stopReason: failed ? 'error' : 'end_turn' }),
  ];
}

/** The text of a tool call's result. */
export function resultOf({ content }: acp.ToolCallUpdate): string {
  const blocks = content?.flatMap((item) => (item.type === 'content' ? item.content : [])) ?? [];
  return blocks.map((block) => (block.type === 'text' ? block.text : '')).join('');
}
