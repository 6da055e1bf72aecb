import * as z from 'zod/mini';
import { lenient, shown } from './lenient.ts';

export const ToolStatus = z.enum(['running', 'done', 'failed']);

/** One changed file. With no `old_text`, the file is new. */
export const FileDiff = z.object({
  path: z.string(),
  old_text: z.optional(z.string()),
  new_text: z.string(),
});
export type FileDiff = z.infer<typeof FileDiff>;

const text = z.string();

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
  z.object({
    type: z.literal('ask'),
    ask_id: text,
    title: text,
    detail: lenient(text),
    options: z.catch(z.array(AskOption), []),
    free_text: lenient(z.boolean()),
  }),
  z.object({ type: z.literal('ask_done'), ask_id: text, option_id: lenient(text) }),
  z.object({
    type: z.literal('end'),
    text: lenient(text),
    usage: lenient(z.record(z.string(), z.unknown())),
  }),
  z.object({
    type: z.literal('error'),
    error: z.catch(text, ''),
    code: lenient(text),
    trace_id: lenient(text),
  }),
]);
export type TaskEvent = z.infer<typeof TaskEvent>;

/** Whether an event of this type is a task's last. */
export function isTerminal(type: string): boolean {
  return type === 'end' || type === 'error';
}
