import * as z from 'zod/mini';
import { Command, Setting, Usage } from './agent-options.ts';
import { ChangeSummary } from './change-summary.ts';
import { ChangedFile, Hunk } from './changed-file.ts';
import { lenient, listOf, shown } from './lenient.ts';

export { Hunk } from './changed-file.ts';

export const ToolStatus = z.enum(['running', 'done', 'failed']);

const text = z.string();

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

/** A changed file, when its lines are left out. */
export const DiffSummary = z.object({ path: text, added: z.number(), removed: z.number() });
export type DiffSummary = z.infer<typeof DiffSummary>;

/** A file that `GET /attachments/:id` gives back, until it expires. */
export const FileInfo = z.object({ id: text, name: text, type: text, size: z.number() });
export type FileInfo = z.infer<typeof FileInfo>;

/** A tool call. `GET /tasks/:id/tools/:tool_id` answers with its fields, whole. */
export const Tool = z.object({
  type: z.literal('tool'),
  tool_id: text,
  title: lenient(text),
  status: lenient(ToolStatus),
  kind: lenient(text),
  input: z.optional(shown),
  output: z.optional(shown),
  diff: lenient(z.array(FileDiff)),
  /** The files that it works on. They count as part of its body. */
  locations: lenient(z.array(z.object({ path: text, line: lenient(z.number()) }))),
  /** The server cut the input, the output or a diff short. */
  truncated: lenient(z.boolean()),
  exit_code: lenient(z.number()),
  images: lenient(z.array(FileInfo)),
  /** In the compact view: the input, the output and the diff are left out. */
  more: lenient(z.boolean()),
  diff_summary: lenient(z.array(DiffSummary)),
  /** The end of the output that is left out, while the tool runs or if it failed. */
  output_tail: lenient(text),
});
export type Tool = z.infer<typeof Tool>;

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

/** One question of a form. */
export const FormField = z.object({
  id: text,
  label: text,
  description: lenient(text),
  type: z.catch(z.enum(['choice', 'choices', 'text', 'number', 'boolean']), 'text'),
  options: lenient(z.array(z.object({ id: text, label: text, description: lenient(text) }))),
  required: lenient(z.boolean()),
});
export type FormField = z.infer<typeof FormField>;

/** A form's answers, by field id. A choice is its option's id. */
export const FormValues = z.record(text, z.union([text, z.number(), z.boolean(), z.array(text)]));
export type FormValues = z.infer<typeof FormValues>;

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
  /** A plan that waits for approval. */
  markdown: lenient(text),
  /** A form, which is answered with `values`. `options` then holds at least a way to skip it. */
  fields: lenient(z.array(FormField)),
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
  /** The answer, if it was a form. */
  values: lenient(FormValues),
  /** No answer reached the agent. */
  withdrawn: lenient(z.boolean()),
});
export type AskDone = z.infer<typeof AskDone>;

/** The task has started a sub-agent, which runs as a task in a conversation of its own. */
export const Subagent = z.object({
  type: z.literal('subagent'),
  title: z.catch(text, ''),
  /** What the sub-agent was told to do. */
  task: z.catch(text, ''),
  /** Its conversation's id on the session protocol. */
  session_id: lenient(z.number()),
  task_id: lenient(text),
  request_id: lenient(text),
  conversation_id: lenient(text),
  order: lenient(z.number()),
});
export type Subagent = z.infer<typeof Subagent>;

/** An event of the task protocol: its SSE type, and the fields of its data. */
export const TaskEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ack'), task_id: lenient(text), text: lenient(text) }),
  z.object({ type: z.literal('typing') }),
  z.object({ type: z.literal('delta'), text }),
  z.object({ type: z.literal('thinking'), text }),
  Tool,
  z.object({ type: z.literal('plan'), items: z.array(PlanItem) }),
  Ask,
  AskDone,
  Subagent,
  z.object({ type: z.literal('settings'), settings: listOf(Setting) }),
  z.object({ type: z.literal('commands'), commands: listOf(Command) }),
  z.extend(Usage, { type: z.literal('usage') }),
  /** Another task's message was handed to this turn here. */
  z.object({ type: z.literal('steer'), request_id: text, text }),
  /** In the compact view, a small change has all its `files`, each with all its hunks. */
  z.object({
    type: z.literal('changes'),
    summary: ChangeSummary,
    files: lenient(z.array(ChangedFile)),
  }),
  /** A notice from the server. The code `fresh_session` means the agent has lost the earlier messages. */
  z.object({ type: z.literal('notice'), text, code: lenient(text) }),
  z.object({
    type: z.literal('end'),
    text: lenient(text),
    usage: lenient(z.record(z.string(), z.unknown())),
    /** Why the reply stops short: `max_tokens`, `max_turn_requests` or `content_filter`. */
    cut_off: lenient(text),
    /** The task whose turn took this message, and whose reply answers it. */
    steered_into: lenient(text),
    /** In the compact view: the revision of this ending, which a `read_rev` can name. */
    rev: lenient(z.number()),
  }),
  z.object({
    type: z.literal('error'),
    error: z.catch(text, ''),
    code: lenient(text),
    trace_id: lenient(text),
    /** All that the agent had written. */
    text: lenient(text),
    rev: lenient(z.number()),
  }),
]);
export type TaskEvent = z.infer<typeof TaskEvent>;

/** Whether an event of this type is a task's last. */
export function isTerminal(type: string): boolean {
  return type === 'end' || type === 'error';
}
