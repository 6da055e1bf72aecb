import type { Activity, QueuedMessage, RunOutcome } from '../../protocol/session-api';
import type { PlanItem } from '../../protocol/task-events';
import type { Attachment } from '../stream-host/definitions';
import type { Refusal } from '../stream-host/host-state';
import type { Answer } from '../stream-host/journal-entry';
import type { Protocol } from './records';
import type { ReplyPart } from './reply-part';

/** A row of `pending_tasks`: the least that is needed to take a running task back. */
export interface PendingTask {
  readonly requestId: string;
  readonly conversationId: string;
  readonly serverId: string;
  readonly protocol: Protocol;
  /** Its message's. */
  readonly ordinal: number;
  readonly text: string;
  readonly attachments: readonly Attachment[];
  readonly createdAt: number;
  /** `in_doubt`: the message may have gone out, and the server has not confirmed it. */
  readonly state: 'unsent' | 'in_doubt' | 'accepted' | 'started';
  readonly taskId?: string;
  /** Meeting it again means that the server has started over. */
  readonly firstEventId?: string;
  /** The cursor that `draft` covers. */
  readonly lastEventId?: string;
  readonly draft: readonly ReplyPart[];
  /** Entries were missed: the draft is frozen until the host attaches at its cursor again. */
  readonly needsSync: boolean;
  readonly stopped: boolean;
  /** It was stopped while it waited behind another task, so the user expects that it never ran. */
  readonly withdrawn?: boolean;
  /** It was refused before it was accepted, and is not sent again until the user says so. */
  readonly refusal?: Refusal;
  /** Not delivered yet. */
  readonly answers: readonly Answer[];
  readonly sessionId?: number;
  /** The session's newest message before this one went out. */
  readonly afterMessageId?: number;
}

/** The provisional reply of a session. It is only shown: what is stored comes from REST. */
export interface SessionRun {
  readonly executionId?: string;
  readonly parts: readonly ReplyPart[];
  /** The server's id of the message that it answers. */
  readonly messageId?: number;
  /** Where in `parts` the model's current step begins. */
  readonly stepStart?: number;
  /** Text from before a gap. It returns if the run ends unfinished, when the server keeps none. */
  readonly beforeGap?: readonly ReplyPart[];
  readonly outcome?: RunOutcome;
  /** Unfinished runs before it, whose text has not been stored yet. */
  readonly earlier?: readonly SessionRun[];
  /** Its start was missed. */
  readonly partial: boolean;
  /** It stays on screen until its messages have been fetched. */
  readonly ended: boolean;
  /** It waits for an approval that only the user's computer can give. */
  readonly waitsElsewhere?: boolean;
  readonly error?: { readonly error: string; readonly code?: string; readonly traceId?: string };
}

/** A row of `sessions`: what is known of a session besides its messages. */
export interface SessionState {
  readonly serverId: string;
  readonly sessionId: number;
  readonly run?: SessionRun;
  readonly lastRun?: RunOutcome;
  /** A message that the server has saved, and whose run has not begun. */
  readonly nextMessageId?: number;
  readonly todos: readonly PlanItem[];
  readonly queue: readonly QueuedMessage[];
  readonly activities: readonly Activity[];
  /** How many reasons to fetch it have arisen since the last fetch that no reason overtook. */
  readonly needsSync: number;
  /** Not confirmed yet. */
  readonly stop?: { readonly executionId?: string };
  readonly answers: readonly Answer[];
}
