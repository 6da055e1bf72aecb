import type { Phase } from '../../src/protocol/session-api.ts';
import type { Ask } from '../../src/protocol/task-events.ts';
import { statusAfter, type GatewayEvent } from '../store/tasks.ts';
import { askFrame, closingFrame } from './asks.ts';
import { PHASES, todosOf } from './presenter.ts';

/** A server frame without its session and execution, which the sender adds. */
export type Frame = readonly [type: string, data: object];

/** Serialises a frame, with its session and its execution. */
export function encode(
  [type, data]: Frame,
  sessionId: number | null = null,
  executionId?: string,
): string {
  return JSON.stringify({ type, sessionId, data: { executionId, ...data } });
}

const statusFrames = (phase: Phase): Frame[] => [
  ['session_status', { phase }],
  ['session_list_update', { phase }],
];

/** Translates a task's event into frames. `askOf` finds the ask that an `ask_done` closes. */
export function framesOf(event: GatewayEvent, askOf: (id: string) => Ask | undefined): Frame[] {
  switch (event.type) {
    case 'typing':
      return statusFrames('RUNNING');
    case 'delta':
      return [['content_delta', { delta: event.text }]];
    case 'thinking':
      return [['thinking_delta', { delta: event.text }]];
    case 'plan':
      return [['todo_updated', { todos: todosOf(event.items) }]];
    case 'ask':
      return [askFrame(event), ...statusFrames('WAITING_APPROVAL')];
    case 'ask_done':
      return [closingFrame(askOf(event.ask_id), event), ...statusFrames('RUNNING')];
    case 'subagent': {
      const { session_id: childSessionId, title, task } = event;
      return [['subagent_session_created', { childSessionId, title, task, agentType: 'general' }]];
    }
    case 'end':
      return [
        ['message_end', { ...event.usage, cut_off: event.cut_off }],
        ...statusFrames('COMPLETED'),
      ];
    case 'error': {
      const { error: message, code, trace_id } = event;
      const cause: Frame[] = code === 'cancelled' ? [] : [['error', { message, code, trace_id }]];
      return [...cause, ...statusFrames(PHASES[statusAfter(event)])];
    }
    default:
      // Tools have `ToolFrames`. The protocol has no frame for a notice, a setting or usage.
      return [];
  }
}
