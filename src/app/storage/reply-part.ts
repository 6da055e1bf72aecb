import type { AskOption, FileDiff, PlanItem } from '../../protocol/task-events';

export interface TextPart {
  readonly kind: 'text' | 'thinking';
  readonly text: string;
}

export interface ToolPart {
  readonly kind: 'tool';
  readonly id: string;
  readonly title: string;
  /** `unfinished`: the task ended while the tool was running. */
  readonly status: 'running' | 'done' | 'failed' | 'unfinished';
  /** The agent's own word for what the tool does, such as `read`, `edit` or `execute`. */
  readonly category?: string;
  readonly input?: string;
  readonly output?: string;
  readonly diff?: readonly FileDiff[];
  readonly truncated?: boolean;
}

export interface PlanPart {
  readonly kind: 'plan';
  readonly items: readonly PlanItem[];
}

export interface Question {
  readonly title: string;
  readonly detail?: string;
  readonly options: readonly AskOption[];
  /** Whether several options may be chosen. */
  readonly multiple: boolean;
  readonly freeText: boolean;
}

/** What the user chose for one question. */
export interface Choice {
  readonly optionIds: readonly string[];
  readonly text?: string;
}

export interface AskPart {
  readonly kind: 'ask';
  readonly id: string;
  /** Which answer the server expects: the task protocol's, or one of the session protocol's two. */
  readonly form: 'task' | 'approval' | 'questions';
  /** One, except in a session server's `questions`. */
  readonly questions: readonly Question[];
  /** `answered` here and not confirmed yet; `closed` by any answer, or withdrawn. */
  readonly status: 'open' | 'answered' | 'closed';
  /** One for each question, when known. */
  readonly choices?: readonly Choice[];
}

/** A reply is a list of these, in the order that the agent produced them. */
export type ReplyPart = TextPart | ToolPart | PlanPart | AskPart;
