import type { Tool } from '../../src/protocol/task-events.ts';
import type { Events } from '../store/events.ts';
import type { Task } from '../store/tasks.ts';

/** With less room than this, a body is not even read from the store. */
const LEAST_ROOM = 1024;

export const hasEnded = ({ status }: Tool): boolean => status === 'done' || status === 'failed';

/** The characters that something takes on the wire. */
export const sizeOf = (value: object): number => JSON.stringify(value).length;

/** A tool with its body, if that is still stored and fits in `room` characters. */
export function withBody(events: Events, task: Task, tool: Tool, room: number): Tool | undefined {
  if (room < LEAST_ROOM) return undefined;
  const whole = tool.more ? events.tool(task, tool.tool_id) : tool;
  return whole && !whole.more && sizeOf(whole) <= room ? { ...whole, type: 'tool' } : undefined;
}

/** A tool's card alone. An app on this protocol cannot fetch a body, so it is marked as cut. */
export function withoutBody(tool: Tool): Tool {
  const { type, tool_id, title, kind, status, more, input, output, diff } = tool;
  const truncated = Boolean(more || input || output || diff) || undefined;
  const reason = status === 'failed' ? (tool.output_tail ?? output) : undefined;
  return { type, tool_id, title, kind, status, output: reason, truncated };
}

export function activityOf({ tool_id: id, title, status }: Tool): object {
  const outcome = status === 'done' ? 'SUCCESS' : 'ERROR';
  return { id, type: 'TOOL', target: title, summary: title, status: outcome };
}
