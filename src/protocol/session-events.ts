import * as z from 'zod/mini';
import { decodeJson, lenient, listOf, shown } from './lenient.ts';
import { Activity, NumericId, OpaqueId, Phase, QueuedMessage, Todo } from './session-api.ts';
import { Ask, AskDone } from './task-events.ts';

const text = z.string();
const textOrEmpty = z.catch(text, '');
const flag = z.catch(z.boolean(), false);

/** What any frame may carry. */
const origin = { sessionId: lenient(NumericId), executionId: lenient(text) };

/** Our gateway also sends the task protocol's event in these fields, because it has more detail. */
const ask = lenient(Ask);
const done = lenient(AskDone);

export const SessionQuestion = z.object({
  question: text,
  header: lenient(text),
  multiSelect: flag,
  options: z.catch(listOf(z.object({ label: text, description: lenient(text) })), []),
});

/** A server frame of the session protocol: its type, its session, and the fields of its `data`. */
export const SessionEvent = z.discriminatedUnion('type', [
  z.object({
    ...origin,
    type: z.literal('session_snapshot'),
    /** A sub-agent that has not started has no phase. */
    phase: z.catch(Phase, 'IDLE'),
    text: lenient(text),
  }),
  z.object({ ...origin, type: z.literal('session_status'), phase: Phase }),
  z.object({ ...origin, type: z.literal('session_list_update'), phase: lenient(Phase) }),
  z.object({ ...origin, type: z.literal('session_title_updated'), title: text }),
  z.object({ ...origin, type: z.literal('session_already_running') }),
  z.object({
    ...origin,
    type: z.literal('user_message_saved'),
    messageId: lenient(NumericId),
    tempEventId: lenient(text),
    content: lenient(text),
  }),
  z.object({ ...origin, type: z.literal(['content_delta', 'thinking_delta']), delta: text }),
  z.object({ ...origin, type: z.literal(['thinking_start', 'llm_stream_reset']) }),
  z.object({
    ...origin,
    type: z.literal(['tool_call_start', 'tool_call_args_delta']),
    tool_call_id: text,
    tool_name: lenient(text),
    arguments: z.optional(shown),
  }),
  z.object({
    ...origin,
    type: z.literal('tool_call_result'),
    tool_call_id: text,
    tool_name: lenient(text),
    result: z.optional(shown),
    status: z.catch(z.enum(['success', 'error']), 'success'),
    result_truncated: lenient(z.boolean()),
  }),
  z.object({
    ...origin,
    type: z.literal('file_change'),
    path: text,
    tool_call_id: lenient(text),
    before_content: lenient(text),
    after_content: lenient(text),
    patch_content: lenient(text),
  }),
  z.object({ ...origin, type: z.literal('activity'), activity: Activity }),
  z.object({ ...origin, type: z.literal('todo_updated'), todos: z.catch(listOf(Todo), []) }),
  z.object({
    ...origin,
    type: z.literal('queue_updated'),
    queue: z.catch(listOf(QueuedMessage), []),
  }),
  z.object({ ...origin, type: z.literal('queue_message_consumed'), messageId: lenient(NumericId) }),
  z.object({
    ...origin,
    type: z.literal('error'),
    message: textOrEmpty,
    code: lenient(OpaqueId),
    trace_id: lenient(text),
  }),
  z.object({
    ...origin,
    type: z.literal('ask_user_questions'),
    requestId: text,
    questions: z.catch(listOf(SessionQuestion), []),
    ask,
  }),
  z.object({ ...origin, type: z.literal('ask_user_questions_cancelled'), requestId: text, done }),
  z.object({
    ...origin,
    type: z.literal('tool_approval_request'),
    requestId: text,
    toolName: textOrEmpty,
    arguments: z.optional(shown),
    argumentsTruncated: lenient(z.boolean()),
    dangerReason: lenient(text),
    ask,
  }),
  z.object({
    ...origin,
    type: z.literal('tool_approval_resolved'),
    requestId: text,
    /** Absent when nobody decided. */
    approved: lenient(z.boolean()),
    alwaysAllow: lenient(z.boolean()),
    done,
  }),
  z.object({
    ...origin,
    type: z.literal('subagent_session_created'),
    childSessionId: NumericId,
    title: textOrEmpty,
    task: lenient(text),
  }),
  z.object({
    ...origin,
    type: z.literal('side_session_created'),
    sideSessionId: NumericId,
    title: textOrEmpty,
  }),
]);
export type SessionEvent = z.infer<typeof SessionEvent>;

/** The envelope of every server frame. */
export const Frame = z.object({
  type: text,
  sessionId: lenient(NumericId),
  data: lenient(z.record(text, z.unknown())),
});
export type Frame = z.infer<typeof Frame>;

/** Returns a frame's event, or undefined when the app has no use for it. */
export function eventOf({ type, sessionId, data }: Frame): SessionEvent | undefined {
  // An activity has a `type` of its own, so it cannot share an object with the frame's.
  return SessionEvent.safeParse({ ...data, activity: data, type, sessionId }).data;
}

/** Decodes the text of one frame. */
export function decodeSessionEvent(json: string): SessionEvent | undefined {
  const frame = decodeJson(Frame, json);
  return frame && eventOf(frame);
}

/** The frames that answer an ask. `optionId` is for our gateway, and names the option exactly. */
export type AnswerFrame =
  | {
      type: 'tool_approval';
      sessionId: number;
      requestId: string;
      approved: boolean;
      alwaysAllow?: boolean;
      optionId?: string;
    }
  | {
      type: 'ask_user_questions_result';
      sessionId: number;
      data: {
        requestId: string;
        answers: { question: string; selectedLabels: string[]; customInput?: string }[];
        optionId?: string;
      };
    };
