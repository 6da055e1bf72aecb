import type { SettingValues } from '../../protocol/agent-options';
import type { Activity, QueuedMessage, RunOutcome } from '../../protocol/session-api';
import type { PlanItem } from '../../protocol/task-events';
import type { Attachment } from '../stream-host/definitions';
import type { Refusal } from '../stream-host/host-state';
import type { Answer } from '../stream-host/journal-entry';
import type { AgentReport } from './records';
import type { ReplyPart } from './reply-part';

/** What every row of `pending_tasks` holds, which is enough to resume the task after a restart. */
export interface PendingMessage {
  readonly requestId: string;
  readonly conversationId: string;
  readonly serverId: string;
  /** The place of its message in the conversation. */
  readonly ordinal: number;
  readonly text: string;
  readonly attachments: readonly Attachment[];
  readonly createdAt: number;
  /** `in_doubt` means that the message may have gone out, and the server has not confirmed it. */
  readonly state: 'unsent' | 'in_doubt' | 'accepted' | 'started';
  /** The reply so far. */
  readonly draft: readonly ReplyPart[];
  readonly stopped: boolean;
  /** It was stopped while it waited behind another task, so the user expects that it never ran. */
  readonly withdrawn?: boolean;
  /** It was refused before it was accepted, and is not sent again until the user says so. */
  readonly refusal?: Refusal;
}

/** The rest of a post, fixed when it is sent. A repeat that differed would be refused as a conflict. */
export interface FrozenFields {
  /** The server's id for the conversation, if that is not the app's own. */
  readonly conversationId?: string;
  readonly agent?: string;
  readonly folder?: string;
  readonly agentSession?: string;
  readonly worktree?: boolean;
  readonly after?: string;
  readonly settings?: SettingValues;
  readonly steer?: boolean;
}

/** A message on the task protocol, whose reply is a stream of its own. */
export interface PendingPost extends PendingMessage {
  readonly protocol: 'task';
  readonly taskId?: string;
  /** Absent for a task that was started elsewhere, which is only followed. */
  readonly frozen?: FrozenFields;
  /** The row has no message. It is only a Stop, for `taskId` and the sub-agents that this has started. */
  readonly descendants?: boolean;
  readonly report?: AgentReport;
  /** If this event comes again, the server has started the stream over. */
  readonly firstEventId?: string;
  /** The id of the last event that `draft` includes. */
  readonly lastEventId?: string;
  /** Events were missed, so the draft is frozen until the host reconnects from `lastEventId`. */
  readonly needsSync: boolean;
  /** The answers that the server does not have yet. */
  readonly answers: readonly Answer[];
}

/** A message on the session protocol, whose reply is a run of its session. */
export interface PendingSend extends PendingMessage {
  readonly protocol: 'session';
  readonly sessionId?: number;
  /** The session's newest message before this one went out. */
  readonly afterMessageId?: number;
}

export type PendingTask = PendingPost | PendingSend;

/** A session's reply while it streams. It is only for display: stored messages are fetched by REST. */
export interface SessionRun {
  readonly executionId?: string;
  readonly parts: readonly ReplyPart[];
  /** The server's id of the message that it answers. */
  readonly messageId?: number;
  /** Where in `parts` the model's current step begins. */
  readonly stepStart?: number;
  /** The text from before events were missed. It is shown if the run fails, since Mao keeps none. */
  readonly beforeGap?: readonly ReplyPart[];
  readonly outcome?: RunOutcome;
  /** Unfinished runs before it, whose text has not been stored yet. */
  readonly earlier?: readonly SessionRun[];
  /** The app joined after the run had started. */
  readonly partial: boolean;
  /** The run is over, but stays on screen until its messages have been fetched. */
  readonly ended: boolean;
  /** It waits for an approval that only the user's computer can give. */
  readonly waitsElsewhere?: boolean;
  readonly error?: { readonly error: string; readonly code?: string; readonly traceId?: string };
}

/** A row of `sessions`: what is known of a session besides its messages. */
export interface StoredSession {
  readonly serverId: string;
  readonly sessionId: number;
  readonly run?: SessionRun;
  readonly lastRun?: RunOutcome;
  /** A message that the server has saved, and whose run has not begun. */
  readonly nextMessageId?: number;
  readonly todos: readonly PlanItem[];
  readonly queue: readonly QueuedMessage[];
  readonly activities: readonly Activity[];
  /** Above zero while the session needs a fetch. It counts, so a fetch can tell if more changed since. */
  readonly needsSync: number;
  /** A Stop that the server has not confirmed yet. */
  readonly stop?: { readonly executionId?: string };
  readonly answers: readonly Answer[];
}
