import * as z from 'zod/mini';
import { lenient, shown } from './lenient.ts';

export const ToolStatus = z.enum(['running', 'done', 'failed']);

const text = z.string();

/**
 * A run of changed lines with their context. Each line starts with a space, `+` or `-`, except a
 * unified diff's `\ No newline at end of file`. A line keeps its carriage return.
 */
export const Hunk = z.object({
  path: text,
  /** The number of its first line in the old file. */
  old_start: z.number(),
  new_start: z.number(),
  lines: z.array(text),
});
export type Hunk = z.infer<typeof Hunk>;

/**
 * One changed file. With no `old_text`, the file is new. A file that is too large to send whole has
 * `hunks`, and its two texts then hold only the lines of those hunks.
 */
export const FileDiff = z.object({
  path: text,
  old_text: z.optional(text),
  new_text: text,
  hunks: lenient(z.array(Hunk)),
});
export type FileDiff = z.infer<typeof FileDiff>;

export const PlanItem = z.object({
  text,
  status: z.catch(z.enum(['pending', 'in_progress', 'completed']), 'pending'),
});
export type PlanItem = z.infer<typeof PlanItem>;

export const AskOption = z.object({
  id: text,
  label: text,
  kind: lenient(z.enum(['allow', 'allow_always', 'deny'])),
});
export type AskOption = z.infer<typeof AskOption>;

/** The task waits for the user. */
export const Ask = z.object({
  type: z.literal('ask'),
  ask_id: text,
  title: text,
  /** All that is being asked, as plain text. It repeats `command`, `hunks` and `input`. */
  detail: lenient(text),
  options: z.catch(z.array(AskOption), []),
  free_text: lenient(z.boolean()),
  /** The tool call that waits for this approval. */
  tool_id: lenient(text),
  /** The command that would run, as its lines. */
  command: lenient(text),
  /** The change that would be made. */
  hunks: lenient(z.array(Hunk)),
  /** The tool's other arguments, as plain text, when it has a `command` or `hunks`. */
  input: lenient(text),
  /** Some of what would be granted is left out. */
  truncated: lenient(z.boolean()),
});
export type Ask = z.infer<typeof Ask>;

/** An ask is over, with the answer that won. */
export const AskDone = z.object({
  type: z.literal('ask_done'),
  ask_id: text,
  option_id: lenient(text),
  /** The answer, if it was typed. */
  text: lenient(text),
  /** No answer reached the agent. */
  withdrawn: lenient(z.boolean()),
});
export type AskDone = z.infer<typeof AskDone>;

/** An event of the task protocol: its SSE type, and the fields of its data. */
export const TaskEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ack'), task_id: lenient(text), text: lenient(text) }),
  z.object({ type: z.literal('typing') }),
  z.object({ type: z.literal('delta'), text }),
  z.object({ type: z.literal('thinking'), text }),
  z.object({
    type: z.literal('tool'),
    tool_id: text,
    title: lenient(text),
    status: lenient(ToolStatus),
    kind: lenient(text),
    input: z.optional(shown),
    output: z.optional(shown),
    diff: lenient(z.array(FileDiff)),
    /** The server cut the input, the output or a diff short. */
    truncated: lenient(z.boolean()),
  }),
  z.object({ type: z.literal('plan'), items: z.array(PlanItem) }),
  Ask,
  AskDone,
  /** A notice from the server. The code `fresh_session` means the agent has lost the earlier messages. */
  z.object({ type: z.literal('notice'), text, code: lenient(text) }),
  z.object({
    type: z.literal('end'),
    text: lenient(text),
    usage: lenient(z.record(z.string(), z.unknown())),
    /** Why the reply stops short: `max_tokens`, `max_turn_requests` or `content_filter`. */
    cut_off: lenient(text),
  }),
  z.object({
    type: z.literal('error'),
    error: z.catch(text, ''),
    code: lenient(text),
    trace_id: lenient(text),
    /** All that the agent had written. */
    text: lenient(text),
  }),
]);
export type TaskEvent = z.infer<typeof TaskEvent>;

/** Whether an event of this type is a task's last. */
export function isTerminal(type: string): boolean {
  return type === 'end' || type === 'error';
}
