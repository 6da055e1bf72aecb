import * as z from 'zod/mini';
import type { SettingValues } from './agent-options.ts';
import type { FormValues } from './task-events.ts';

const MB = 1024 * 1024;

/** What the gateway accepts. The app refuses the same things before it stores them. */
export const LIMITS = {
  textBytes: MB,
  attachmentBytes: 25 * MB,
  attachmentsPerMessage: 10,
  unfinishedTasksPerUser: 100,
} as const;

/** What a server may offer beyond `POST /message`. */
export type Feature =
  | 'pair'
  | 'agents'
  | 'status'
  | 'cancel'
  | 'answers'
  | 'attachments'
  | 'folders'
  | 'agent_sessions'
  | 'conversations'
  | 'changes'
  | 'files'
  | 'worktrees'
  | 'options'
  | 'push'
  | 'devices'
  | 'steps';

/** `GET /info`. `protocols` holds `task`, `session` or both. */
export const ServerInfo = z.object({
  name: z.catch(z.string(), ''),
  version: z.catch(z.string(), ''),
  protocols: z.array(z.string()),
  features: z.catch(z.array(z.string()), []),
});
export type ServerInfo = z.infer<typeof ServerInfo>;

/** `POST /pair`. */
export const Pairing = z.object({ token: z.string(), user: z.string() });
export type Pairing = z.infer<typeof Pairing>;

/** `GET /me`: whose token this is. `gateway_id` stays the same when the server's address changes. */
export const Identity = z.object({ user: z.string(), gateway_id: z.optional(z.string()) });

/** One entry of `GET /agents`. */
export const AgentInfo = z.object({
  id: z.string(),
  name: z.string(),
  default: z.catch(z.boolean(), false),
  /** The attachments it takes, as in HTML's `accept`: media types, `image/*`, or any. Absent: unknown. */
  accepts: z.optional(z.array(z.string())),
  /** It can take a message in the middle of a turn. */
  steer: z.optional(z.boolean()),
  /** It works on the files in its folder, which can then be browsed and completed. */
  files: z.optional(z.boolean()),
  /** Where it works, unless a conversation chooses another folder. */
  folder: z.optional(z.string()),
  /** Whether it has folders to choose from. Absent: unknown. */
  has_folders: z.optional(z.boolean()),
});
export type AgentInfo = z.infer<typeof AgentInfo>;

/** One entry of `GET /agents/:id/folders?path=`: the roots with no `path`, else its subfolders. */
export const Folder = z.object({ path: z.string(), name: z.string() });
export type Folder = z.infer<typeof Folder>;

/** One entry of `GET /agents/:id/sessions`: a session that the agent can load and continue. */
export const AgentSession = z.object({
  id: z.string(),
  folder: z.string(),
  title: z.optional(z.string()),
  updated_at: z.optional(z.string()),
});
export type AgentSession = z.infer<typeof AgentSession>;

/** The body of `POST /message`. */
export interface MessageBody {
  request_id: string;
  text: string;
  conversation_id?: string;
  agent?: string;
  task_id?: string;
  attachments?: string[];
  /** The project folder. A conversation keeps the one its first task named. */
  folder?: string;
  /** The agent's own session to continue. A conversation keeps the one its first task named. */
  agent_session?: string;
  /** Leaves large tool bodies out of the stream. */
  view?: 'compact';
  /** A request id. The task runs only if that one did not fail. */
  after?: string;
  /** Applied before the prompt. If the agent refuses one, the task fails unstarted. */
  settings?: SettingValues;
  /** Hands the message to the running turn, if the agent can take it. */
  steer?: boolean;
  /** In a first message: runs the conversation in a new git worktree, or fails the task unstarted. */
  worktree?: boolean;
}

/** The body of `POST /tasks/:task_id/answers`. */
export type AnswerBody = { ask_id: string } & (
  { option_id: string } | { text: string } | { values: FormValues }
);

/** The refusals that end a task. After any other, the client keeps the request and its id. */
export const ENDING_CODES = ['unknown_task', 'expired', 'request_conflict'] as const;
export type EndingCode = (typeof ENDING_CODES)[number];
