import * as z from 'zod/mini';
import { SettingValues } from './agent-options.ts';
import { lenient, listOf } from './lenient.ts';
import { FileInfo, TaskEvent } from './task-events.ts';

const text = z.string();
const rev = z.number();
const flag = z.catch(z.boolean(), false);

/** The longest that `GET /conversations` waits for a change. */
export const LONGEST_WAIT_SECONDS = 25;

/** All that is left of a deleted conversation. `DELETE /conversations/:id` answers with it. */
export const Tombstone = z.object({ id: text, rev, deleted: z.literal(true) });
export type Tombstone = z.infer<typeof Tombstone>;

export const ConversationRow = z.object({
  /** The `conversation_id`. It is unique within one account only. */
  id: text,
  rev,
  title: z.catch(text, ''),
  agent: lenient(text),
  folder: lenient(text),
  /** In milliseconds since 1970, as all times here are. */
  updated_at: z.catch(z.number(), 0),
  pinned: flag,
  archived: flag,
  read_rev: z.catch(rev, 0),
  /** When a task last completed or failed. The conversation is unread while this is above `read_rev`. */
  result_rev: z.catch(rev, 0),
  /** The id of a sub-agent's parent conversation. */
  parent: lenient(text),
  /** The id of the task that started a sub-agent. */
  spawned_by: lenient(text),
  /** Its id on the session protocol. */
  session_id: lenient(z.number()),
  activity: z.catch(z.enum(['idle', 'running', 'waiting']), 'idle'),
  /** How the task that ended last did so. */
  last_status: lenient(z.enum(['completed', 'failed', 'cancelled'])),
  settings: lenient(SettingValues),
  /** Its own git worktree, once that is made. `folder` stays the one that it was made from. */
  worktree: lenient(z.object({ path: text, branch: text })),
  /** The revision of its latest undo. */
  undo_rev: lenient(rev),
  deleted: z.optional(z.literal(false)),
});
export type ConversationRow = z.infer<typeof ConversationRow>;

export const ListedConversation = z.union([Tombstone, ConversationRow]);
export type ListedConversation = z.infer<typeof ListedConversation>;

/** `GET /conversations?since=&wait=`. */
export const ConversationPage = z.object({
  conversations: listOf(ListedConversation),
  /** The next call's `since`. */
  rev,
  more: flag,
  /** New at each start of the server. A call that names another `epoch` is answered at once. */
  epoch: text,
});
export type ConversationPage = z.infer<typeof ConversationPage>;

/** The body of `PATCH /conversations/:id`. */
export interface ConversationChange {
  readonly title?: string;
  readonly pinned?: boolean;
  readonly archived?: boolean;
  readonly read_rev?: number;
  /** Merged into the conversation's settings. */
  readonly settings?: SettingValues;
  /** What a device showed before the upgrade. It sets only the fields that nobody has changed since. */
  readonly offer?: Pick<ConversationChange, 'title' | 'pinned' | 'archived'>;
}

/** Who began a task: a device, the agent by itself, or someone at the agent's own terminal. */
export const Origin = z.catch(z.enum(['user', 'agent', 'desk']), 'user');
export type Origin = z.infer<typeof Origin>;

export const TaskRow = z.object({
  task_id: text,
  request_id: text,
  rev,
  /** Its place in the conversation: a whole number that is never used twice. */
  order: z.number(),
  origin: Origin,
  status: z.enum(['queued', 'running', 'waiting', 'completed', 'failed', 'cancelled']),
  started: flag,
  created_at: z.catch(z.number(), 0),
  text: z.catch(text, ''),
  attachments: z.catch(listOf(FileInfo), []),
  /** A finished task's events in the compact view, the terminal one last. */
  events: lenient(listOf(TaskEvent)),
});
export type TaskRow = z.infer<typeof TaskRow>;

/** `GET /conversations/:id/tasks`. */
export const TaskPage = z.object({
  tasks: listOf(TaskRow),
  /** The next call's `since`. */
  rev,
  /** With `since`, more have changed. Otherwise, there are older ones. */
  more: flag,
  /** Without `since`, the next call's `before`. An unfinished task may lie below it. */
  before: lenient(z.number()),
});
export type TaskPage = z.infer<typeof TaskPage>;

/** `GET /search?q=&cursor=`, newest first. */
export const SearchResults = z.object({
  hits: listOf(
    z.object({
      conversation_id: text,
      task_id: text,
      request_id: text,
      order: z.number(),
      /** Whether the words are in the message or in its reply. */
      role: z.catch(z.enum(['user', 'assistant']), 'user'),
      excerpt: text,
      /** The tool call that the excerpt is from. */
      tool_id: lenient(text),
      /** The words are in the conversation's title, and not in its first message. */
      in_title: lenient(z.boolean()),
    }),
  ),
  /** Some tools' details could not be searched, because they have expired. */
  expired: flag,
  /** The next call's `cursor`. It is absent once everything has been searched. */
  next: lenient(text),
});
export type SearchResults = z.infer<typeof SearchResults>;

/** One entry of `GET /steps`: what a running task is doing. `step` may be empty. */
export const Step = z.object({ conversation_id: text, step: text });
export type Step = z.infer<typeof Step>;
