import type { ChangedFile, ChangeSummary } from '../../protocol/changes-api';
import type {
  AskOption,
  DiffSummary,
  FileDiff,
  FileInfo,
  FormField,
  FormValues,
  Hunk,
  PlanItem,
} from '../../protocol/task-events';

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
  readonly locations?: readonly { readonly path: string; readonly line?: number }[];
  readonly truncated?: boolean;
  readonly exitCode?: number;
  readonly images?: readonly FileInfo[];
  /** Its input, output and diff are on the server, and `ToolBodies` fetches them. */
  readonly more?: boolean;
  readonly diffSummary?: readonly DiffSummary[];
  /** The end of that output, while the tool runs or if it failed. */
  readonly outputTail?: string;
}

export interface PlanPart {
  readonly kind: 'plan';
  readonly items: readonly PlanItem[];
}

export interface Question {
  readonly title: string;
  readonly detail?: string;
  /** The command that an approval would run. */
  readonly command?: string;
  /** The change that an approval would make. */
  readonly hunks?: readonly Hunk[];
  /** A plan that waits for approval. */
  readonly markdown?: string;
  /** A form to fill in. The options are then the ways of not filling it in, such as "Skip". */
  readonly fields?: readonly FormField[];
  /** Some of what an approval would grant is missing. */
  readonly truncated?: boolean;
  readonly options: readonly AskOption[];
  /** Whether several options may be chosen. */
  readonly multiple: boolean;
  readonly freeText: boolean;
}

/** What the user chose for one question. */
export interface Choice {
  readonly optionIds: readonly string[];
  readonly text?: string;
  /** What was filled in, if the question is a form. */
  readonly values?: FormValues;
}

export interface AskPart {
  readonly kind: 'ask';
  readonly id: string;
  /** Which answer the server expects: the task protocol's, or one of the session protocol's two. */
  readonly form: 'task' | 'approval' | 'questions';
  /** On the session protocol: the options have our gateway's ids, which an answer may name. */
  readonly hasOptionIds?: boolean;
  /** The tool call that waits for this approval. */
  readonly toolId?: string;
  /** There is one question, unless the form is `questions`. */
  readonly questions: readonly Question[];
  /** `answered` awaits the server's confirmation. `closed` means answered anywhere, or withdrawn. */
  readonly status: 'open' | 'answered' | 'closed';
  /** The answer to each question, when it is known. */
  readonly choices?: readonly Choice[];
  /** What was chosen on this device, if that came too late to count. */
  readonly lateChoices?: readonly Choice[];
}

/** A notice about the reply that does not come from the agent. */
export interface NoticePart {
  readonly kind: 'notice';
  /** The app has its own words for `cut_off` and `fresh_session`. Any other code shows `text`. */
  readonly code?: string;
  readonly text: string;
}

/** A user's message that the agent took in the middle of its turn. */
export interface SteerPart {
  readonly kind: 'steer';
  /** The message's request id. */
  readonly id: string;
  readonly text: string;
}

/** What the task changed in its folder. */
export interface ChangesPart {
  readonly kind: 'changes';
  readonly summary: ChangeSummary;
  /** A small change comes whole with its reply. */
  readonly files?: readonly ChangedFile[];
}

/** A reply is a list of these, in the order that the agent produced them. */
export type ReplyPart =
  TextPart | ToolPart | PlanPart | AskPart | NoticePart | SteerPart | ChangesPart;
