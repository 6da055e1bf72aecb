import * as z from 'zod/mini';
import { decodeJson, lenient, listOf, shown } from './lenient.ts';
import { TaskEvent } from './task-events.ts';

/** Where a session server's routes are, relative to its base URL. */
export const SESSION_API = 'api/v1/';
export const SESSION_SOCKET = 'api/ws/stream';

/** Mao closes the socket on a larger frame. */
export const MAO_FRAME_BYTES = 1024 * 1024;

/** The `code` of a REST answer. All but the first three arrive inside HTTP 200. */
export const ApiCode = {
  ok: 0,
  notLoggedIn: 1001,
  forbidden: 1002,
  tokenExpired: 1003,
  invalidToken: 1004,
  wrongPassword: 1005,
  badParameter: 2001,
  agentNotFound: 3001,
  sessionNotFound: 3002,
} as const;

/** Wraps every REST answer. */
export const Envelope = z.object({
  code: z.number(),
  message: z.catch(z.string(), ''),
  data: z.optional(z.unknown()),
});

/** Reads an answer's error code. A `code` that only repeats the HTTP status is a proxy's, and ignored. */
export function apiCodeOf(body: string): number | undefined {
  const code = decodeJson(Envelope, body)?.code;
  return code !== undefined && code >= ApiCode.notLoggedIn ? code : undefined;
}

const text = z.string();
const textOrEmpty = z.catch(text, '');

/** A numeric id. Some frames spell it as a string. */
export const NumericId = z.union([
  z.int(),
  z.pipe(z.string().check(z.regex(/^\d{1,15}$/)), z.transform(Number)),
]);

/** An id that is only compared and echoed. */
export const OpaqueId = z.pipe(z.union([text, z.number()]), z.transform(String));

/** Reads a server's time as epoch milliseconds. With no zone it is Shanghai time, as Mao writes it. */
export function parseServerTime(time: string): number | undefined {
  const match = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?$/.exec(
    time,
  );
  const millis = match ? Date.parse(`${match[1]}T${match[2]}${match[3] ?? '+08:00'}`) : NaN;
  return Number.isNaN(millis) ? undefined : millis;
}

const time = lenient(z.pipe(text, z.transform(parseServerTime)));

const ACTIVE_PHASES = ['RUNNING', 'RESUMING', 'WAITING_APPROVAL', 'CANCELLING'] as const;
const OUTCOMES = { COMPLETED: 'completed', FAILED: 'failed', CANCELLED: 'cancelled' } as const;

export const Phase = z.enum(['IDLE', ...ACTIVE_PHASES, 'COMPLETED', 'FAILED', 'CANCELLED']);
export type Phase = z.infer<typeof Phase>;

export type RunOutcome = (typeof OUTCOMES)[keyof typeof OUTCOMES];

/** Whether a session in this phase has a run under way. */
export function isActive(phase: Phase): boolean {
  return ACTIVE_PHASES.some((active) => active === phase);
}

/** How the run ended, when the phase is terminal. */
export function outcomeOf(phase: Phase): RunOutcome | undefined {
  return (OUTCOMES as Partial<Record<Phase, RunOutcome>>)[phase];
}

/** `POST /auth/login` and `/auth/refresh`. */
export const Login = z.object({
  accessToken: text,
  refreshToken: lenient(text),
  user: lenient(z.object({ username: lenient(text), displayName: lenient(text) })),
});

/** `GET /users/me`. */
export const SessionUser = z.object({ username: text });

/** `GET /models/default`: the model of a session that names none. */
export const DefaultModel = z.object({ supportsVision: z.coerce.boolean() });

/** The only files that Mao accepts, and only when the model supports images. */
export const MAO_IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];

/** `POST /files/upload`. The URL is relative unless the server was told its own address. */
export const UploadedFile = z.object({ url: text });

/** One entry of `GET /agents`. */
export const SessionAgent = z.object({
  id: OpaqueId,
  name: textOrEmpty,
  isDefault: z.catch(z.boolean(), false),
});

/** `GET /sessions/:id`, and one entry of `GET /sessions`. Times are in milliseconds since 1970. */
export const Session = z.object({
  id: NumericId,
  title: textOrEmpty,
  phase: z.catch(Phase, 'IDLE'),
  agentId: lenient(OpaqueId),
  workspace: lenient(text),
  unread: lenient(z.coerce.boolean()),
  isPinned: lenient(z.coerce.boolean()),
  modelSupportsVision: lenient(z.coerce.boolean()),
  /** The reason for a FAILED phase. It can linger into the next run. */
  runtimeStatus: lenient(z.object({ executionError: lenient(text) })),
  createdAt: time,
  updatedAt: time,
  /** From our gateway: the task protocol's id for the same conversation. */
  conversationId: lenient(text),
});
export type Session = z.infer<typeof Session>;

/** One entry of `GET /sessions/:id/subagents` or `/side-tasks`. */
export const ChildSession = z.object({
  id: NumericId,
  title: textOrEmpty,
  phase: z.catch(Phase, 'IDLE'),
  createdAt: time,
});
export type ChildSession = z.infer<typeof ChildSession>;

/** A field that holds JSON inside a string. */
function embedded<T>(schema: z.ZodMiniType<T>): z.ZodMiniType<T | undefined> {
  return z.pipe(
    z.unknown(),
    z.transform((value) =>
      typeof value === 'string' ? decodeJson(schema, value) : schema.safeParse(value).data,
    ),
  );
}

/** A tool call of a stored message, in the chat-completions shape. A `TOOL` message holds its result. */
export const StoredToolCall = z.object({
  id: text,
  function: z.object({ name: textOrEmpty, arguments: z.optional(shown) }),
});

/** What our gateway keeps with a message: a reply's parts, or a user's files and why no reply came. */
export const MessageMetadata = z.object({
  events: lenient(listOf(TaskEvent)),
  attachments: lenient(listOf(z.object({ id: text, name: text, type: text, size: z.number() }))),
  outcome: lenient(z.enum(['failed', 'cancelled'])),
  error: lenient(text),
  code: lenient(text),
  trace_id: lenient(text),
  /** What the agent had written before it was stopped or failed. */
  text: lenient(text),
  /** Why a reply stops short. */
  cut_off: lenient(text),
});

/** A file that a stored step changed. A large file has a patch in place of its two sides. */
export const StoredFileChange = z.object({
  path: text,
  beforeContent: lenient(text),
  afterContent: lenient(text),
  patchContent: lenient(text),
});
export type StoredFileChange = z.infer<typeof StoredFileChange>;

export const SessionMessage = z.object({
  id: NumericId,
  /** `USER`, `ASSISTANT`, `TOOL`, or another that the app does not show. */
  role: text,
  content: textOrEmpty,
  thinkingContent: lenient(text),
  images: lenient(listOf(text)),
  fileChanges: lenient(listOf(StoredFileChange)),
  toolCallId: lenient(text),
  toolCalls: z.optional(embedded(listOf(StoredToolCall))),
  metadata: z.optional(embedded(MessageMetadata)),
  createdAt: time,
  /** From our gateway: the request id of the run. */
  executionId: lenient(text),
});
export type SessionMessage = z.infer<typeof SessionMessage>;

/** `GET /sessions/:id/messages`. */
export const MessagePage = z.object({
  messages: listOf(SessionMessage),
  hasMore: z.catch(z.boolean(), false),
  nextBeforeMessageId: lenient(NumericId),
});
export type MessagePage = z.infer<typeof MessagePage>;

/** One entry of `GET /sessions/:id/activities`. `status` is `SUCCESS` or `ERROR`. */
export const Activity = z.object({
  id: OpaqueId,
  type: textOrEmpty,
  target: textOrEmpty,
  summary: textOrEmpty,
  status: textOrEmpty,
});
export type Activity = z.infer<typeof Activity>;

/** One entry of `GET /sessions/:id/todos`. */
export const Todo = z.object({
  content: text,
  status: z.catch(
    z.pipe(text.check(z.toLowerCase()), z.enum(['pending', 'in_progress', 'completed'])),
    'pending',
  ),
});
export type Todo = z.infer<typeof Todo>;

/** One entry of `GET /sessions/:id/queue`: a message that waits on the server. */
export const QueuedMessage = z.object({ id: OpaqueId, content: textOrEmpty });
export type QueuedMessage = z.infer<typeof QueuedMessage>;
