import type { AgentSession } from '../../src/protocol/task-api.ts';
import type { TaskEvent } from '../../src/protocol/task-events.ts';
import type { StoredFile } from '../store/attachments.ts';

export type ToolEvent = Extract<TaskEvent, { type: 'tool' }>;

/** What an agent may say while it works. */
export type AgentEvent = Extract<TaskEvent, { type: 'delta' | 'thinking' | 'tool' | 'plan' }>;

export type Question = Omit<Extract<TaskEvent, { type: 'ask' }>, 'type' | 'ask_id'>;
export type Response = { readonly optionId: string } | { readonly text: string };

/** One message, with its reply if it has had one. */
export interface Turn {
  readonly text: string;
  readonly files: readonly StoredFile[];
  readonly reply?: string;
}

/** One task, and all that an agent can do about it. */
export interface AgentTask extends Turn {
  /** The conversation's completed turns, oldest first. */
  history(): Turn[];
  readonly folder: string;
  /** The agent's own id for the conversation, if it has one. */
  readonly agentSession?: string;
  keepAgentSession(id: string): void;
  /** Aborted when the task ends. The conversation's next task waits until `run` has settled. */
  readonly signal: AbortSignal;
  emit(event: AgentEvent): void;
  /** Waits for the user. Undefined if the task ends first. */
  ask(question: Question): Promise<Response | undefined>;
  /** Starts a sub-agent in a conversation of its own, which may outlive this task. */
  spawn(title: string, text: string): void;
}

export type AgentResult = { readonly usage?: Record<string, unknown> } | undefined;

/** Anything that can do a task. The gateway calls `run` at most once for each. */
export interface Agent {
  /** The attachments that it takes, as in HTML's `accept`. */
  readonly accepts: readonly string[];
  /** Resolves when the reply is whole. A rejection fails the task with its message. */
  run(task: AgentTask): Promise<AgentResult>;
  /** Its own sessions that a new conversation could continue. */
  sessions?(): Promise<AgentSession[]>;
  close?(): void;
}
