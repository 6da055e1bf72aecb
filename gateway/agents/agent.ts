import type { AgentOptions, Release, SettingValues } from '../../src/protocol/agent-options.ts';
import type { AgentSession } from '../../src/protocol/task-api.ts';
import type { FormValues, TaskEvent } from '../../src/protocol/task-events.ts';
import type { StoredFile } from '../store/attachments.ts';
import type { AgentConversation } from './agent-conversation.ts';

/** A field that is present replaces its earlier value. So `output` is never a continuation. */
export type ToolEvent = Extract<TaskEvent, { type: 'tool' }>;

/** What an agent may say while it works. */
export type AgentEvent = Extract<
  TaskEvent,
  { type: 'delta' | 'thinking' | 'tool' | 'plan' | 'notice' }
>;

export type Question = Omit<Extract<TaskEvent, { type: 'ask' }>, 'type' | 'ask_id'>;

/** A question with `fields` is answered with `values`, or is skipped with one of its options. */
export type Answer =
  { readonly optionId: string } | { readonly text: string } | { readonly values: FormValues };

/** One message, with its reply if it has had one. */
export interface Turn {
  readonly text: string;
  readonly files: readonly StoredFile[];
  readonly reply?: string;
  /** Why `reply` is not whole, if it is not. It may then be empty. */
  readonly unfinished?: 'stopped' | 'failed' | 'cut_off';
}

/** The ways in which an agent responds within one task. */
export interface Responder {
  /** Aborted when the task ends, for any reason. */
  readonly signal: AbortSignal;
  emit(event: AgentEvent): void;
  /** Waits for the user. Undefined if the task ends first, or if `withdrawn` is aborted. */
  ask(question: Question, withdrawn?: AbortSignal): Promise<Answer | undefined>;
  /** Stores one of the agent's own ids for this reply, by which a replay is recognised later. */
  keepMessageId(id: string): void;
  /**
   * Shows a sub-agent that the agent runs itself, as a running task in a child conversation. It may
   * outlive this task, and may be called after this task has ended. Undefined if the sub-agent is
   * nested too deep, or if its parent has been deleted.
   */
  beginSubagent(title: string, text: string): OpenTurn | undefined;
}

/**
 * A running task that the agent began, so `run` is not called for it. It holds its conversation
 * until the agent calls `end` or `fail`, which it also does after a Stop has aborted `signal`.
 */
export interface OpenTurn extends Responder {
  end(result?: AgentResult): void;
  fail(message: string): void;
}

/** A task as an agent sees it: the message, and the ways to respond. */
export interface AgentTask extends Turn, Responder {
  readonly conversation: AgentConversation;
  /**
   * The settings that came with the message, which override the conversation's. The gateway merges
   * them into the conversation's once `prepare` has resolved, so a refused one is never stored.
   */
  readonly settings: SettingValues;
  /** The conversation's earlier turns that reached the agent, oldest first. */
  history(): Turn[];
  readonly folder: string;
  /** The agent's own id for the conversation, if it has one. */
  readonly agentSession?: string;
  keepAgentSession(id: string): void;
  /** Says that the work is done, though more text may still arrive. A Stop is now too late. */
  markFinishing(result: AgentResult): void;
  /** Starts a sub-agent in a conversation of its own, for which the gateway calls `run`. */
  spawn(title: string, text: string): void;
}

/** Why a reply stops short of what the agent meant to say. */
export type CutOff = 'max_tokens' | 'max_turn_requests' | 'content_filter';

export type AgentResult =
  { readonly usage?: Record<string, unknown>; readonly cutOff?: CutOff } | undefined;

/**
 * What became of a message that was handed to a running turn.
 * - `injected`: the turn has it.
 * - `idle`: the agent certainly did not take it, so it must run as an ordinary message.
 * - `unknown`: the agent may have it, so it must fail and never be sent again.
 */
export type SteerOutcome = 'injected' | 'idle' | 'unknown';

/** Anything that can do a task. The message of every rejection is a sentence for the user. */
export interface Agent {
  /** The attachments that it takes, as in HTML's `accept`. */
  readonly accepts: readonly string[];
  /** It works on the files in its folder, so its changes are tracked and devices may read them. */
  readonly editsFiles?: boolean;
  /** Whether `steer` can work. It may change once the agent has started, so read it each time. */
  readonly steers?: boolean;
  /** Checks a file of an accepted type. Returns a sentence that names it, if it cannot be used. */
  refusalOf?(file: StoredFile): string | undefined;
  /** What a new conversation in `folder` would offer. This may start the agent, and take seconds. */
  options?(folder: string): Promise<AgentOptions>;
  /**
   * Does all that comes before the prompt: it opens the session, adds the desk's turns and applies
   * the settings. The gateway calls it while the task holds its conversation, but before the task is
   * marked as started. It emits nothing, and is safe to repeat. A rejection fails the task unstarted.
   */
  prepare?(task: AgentTask): Promise<void>;
  /**
   * Resolves when the reply is whole. A rejection fails the task. The gateway calls it at most once
   * for each task, and the conversation's next task waits until it has settled, even after a Stop.
   */
  run(task: AgentTask): Promise<AgentResult>;
  /**
   * Changes settings at once, even in the middle of a turn. The gateway stores them if this resolves,
   * and a rejection means that the agent refused one. A closed session gets them from `prepare`.
   */
  configure?(conversation: AgentConversation, settings: SettingValues): Promise<void>;
  /**
   * Hands a message to the conversation's running turn, and never rejects. It resolves at the place
   * in the reply where the agent took the message, which may be as late as the end of its current
   * tool. Aborting `signal` takes back a message that the agent has not yet taken.
   */
  steer?(
    conversation: AgentConversation,
    message: Turn,
    signal: AbortSignal,
  ): Promise<SteerOutcome>;
  /**
   * Adds the turns that were taken at the desk, without a prompt and without keeping the session
   * from the desk. It does nothing while the conversation is busy. It may start the agent.
   */
  catchUp?(conversation: AgentConversation): Promise<void>;
  /**
   * Closes the conversation's session so that the desk can take it up, and resolves once it is free.
   * The gateway calls it only while the conversation has no running task.
   */
  release?(conversation: AgentConversation): Promise<Release>;
  /** Closes the session of a deleted conversation, given its `id`. Nothing more is reported to it. */
  forget?(conversationId: number): void;
  /** Lists the agent's stored sessions, which a new conversation can continue. */
  sessions?(): Promise<AgentSession[]>;
  /** Says that no new task will come, so each session is closed as soon as it is idle. */
  retire?(): void;
  /** Ends all of the agent's processes. */
  close?(): void;
}
