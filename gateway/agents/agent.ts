import type { AgentSession } from '../../src/protocol/task-api.ts';
import type { TaskEvent } from '../../src/protocol/task-events.ts';
import type { StoredFile } from '../store/attachments.ts';

export type ToolEvent = Extract<TaskEvent, { type: 'tool' }>;

/** What an agent may say while it works. */
export type AgentEvent = Extract<
  TaskEvent,
  { type: 'delta' | 'thinking' | 'tool' | 'plan' | 'notice' }
>;

export type Question = Omit<Extract<TaskEvent, { type: 'ask' }>, 'type' | 'ask_id'>;
export type Answer = { readonly optionId: string } | { readonly text: string };

/** One message, with its reply if it has had one. */
export interface Turn {
  readonly text: string;
  readonly files: readonly StoredFile[];
  readonly reply?: string;
  /** Why `reply` is not whole, if it is not. It may then be empty. */
  readonly unfinished?: 'stopped' | 'failed' | 'cut_off';
}

/** A task as an agent sees it: the message, and the ways to respond. */
export interface AgentTask extends Turn {
  /** The conversation's earlier turns that reached the agent, oldest first. */
  history(): Turn[];
  readonly folder: string;
  /** The agent's own id for the conversation, if it has one. */
  readonly agentSession?: string;
  keepAgentSession(id: string): void;
  /** Aborted when the task ends. The conversation's next task waits until `run` has settled. */
  readonly signal: AbortSignal;
  emit(event: AgentEvent): void;
  /** Says that the work is done, though more text may still arrive. A Stop is now too late. */
  markFinishing(result: AgentResult): void;
  /** Waits for the user. Undefined if the task ends first. */
  ask(question: Question): Promise<Answer | undefined>;
  /** Starts a sub-agent in a conversation of its own, which may outlive this task. */
  spawn(title: string, text: string): void;
}

/** Why a reply stops short of what the agent meant to say. */
export type CutOff = 'max_tokens' | 'max_turn_requests' | 'content_filter';

export type AgentResult =
  { readonly usage?: Record<string, unknown>; readonly cutOff?: CutOff } | undefined;

/** Anything that can do a task. The gateway calls `run` at most once for each. */
export interface Agent {
  /** The attachments that it takes, as in HTML's `accept`. */
  readonly accepts: readonly string[];
  /** Checks a file of an accepted type. Returns a sentence that names it, if it cannot be used. */
  refusalOf?(file: StoredFile): string | undefined;
  /** Resolves when the reply is whole. A rejection fails the task with its message. */
  run(task: AgentTask): Promise<AgentResult>;
  /** Lists the agent's stored sessions, which a new conversation can continue. */
  sessions?(): Promise<AgentSession[]>;
  close?(): void;
}
