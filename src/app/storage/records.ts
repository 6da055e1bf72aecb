import type { Command, Setting, SettingValues, Usage } from '../../protocol/agent-options';
import type { ConversationChange, ConversationRow, Origin } from '../../protocol/conversation-api';
import type { Phase } from '../../protocol/session-api';
import type { AgentInfo } from '../../protocol/task-api';
import type { Attachment } from '../stream-host/definitions';
import type { ReplyPart } from './reply-part';

export type Protocol = 'task' | 'session';

/** One account on one server. Its secrets are kept elsewhere. */
export interface Server {
  readonly id: string;
  /** Origin and path prefix, ending in a slash. */
  readonly baseUrl: string;
  readonly name: string;
  /** Empty when the server cannot say whose token it is. */
  readonly user: string;
  /** The protocol for new conversations. */
  readonly protocol: Protocol;
  readonly protocols: readonly Protocol[];
  readonly features: readonly string[];
  /** The agents as last fetched, so that a conversation can be started offline. */
  readonly agents: readonly AgentInfo[];
  readonly allowCleartext: boolean;
  /** Its conversations and unfinished tasks are kept, hidden, until the same user signs in again. */
  readonly signedOut: boolean;
  /** The server's name for itself, which is the same at every address. */
  readonly gatewayId?: string;
  /** The same user's account at another address, until the user has chosen whether to move it here. */
  readonly movesFrom?: string;
}

/** Where a conversation runs: its server, its agent and its folder. */
export interface ConversationStart {
  readonly serverId: string;
  readonly agent?: string;
  readonly folder?: string;
  readonly agentSession?: string;
  /** It asks for a git worktree of its own. */
  readonly worktree?: boolean;
  /** Whether its model on Mao accepts images, once that is known. */
  readonly takesImages?: boolean;
  /** The mode, the model and whatever else has been chosen for the agent. */
  readonly settings?: SettingValues;
}

/** A new chat's settings while the user is still choosing them. */
export interface DraftStart extends ConversationStart {
  readonly agentSessionTitle?: string;
}

/** What an agent last said of itself in a conversation. */
export interface AgentReport {
  readonly settings?: readonly Setting[];
  readonly commands?: readonly Command[];
  readonly usage?: Usage;
}

/** What ties a conversation to the server's copy, on a server with the `conversations` feature. */
export interface SyncState {
  /** The server's id for it. */
  readonly remoteId?: string;
  /** For a sub-agent: the server's ids for its parent conversation, and for the task that started it. */
  readonly remoteParent?: string;
  readonly spawnedBy?: string;
  /** The server's row, and the epoch that listed it. Absent while the server is not known to have it. */
  readonly listed?: ConversationRow & { readonly epoch: string };
  /** The user's changes that the server has not confirmed. They are shown over `listed`. */
  readonly outbox?: ConversationChange;
  /** It was deleted here, and the server has not confirmed that. */
  readonly owesDelete?: boolean;
  /** It was deleted elsewhere, and now holds only a draft or messages that never ran. */
  readonly gone?: boolean;
  /** The revision of the newest result that came on a task's stream, perhaps ahead of the list. */
  readonly heardRev?: number;
  /** The revision up to which its tasks have been fetched. */
  readonly tasksRev?: number;
  /** Every task from this `order` on is stored. */
  readonly lowestOrder?: number;
}

export interface Conversation extends ConversationStart, SyncState {
  readonly id: string;
  readonly protocol: Protocol;
  readonly title: string;
  /** The user chose the title, so the server's does not replace it. */
  readonly renamed: boolean;
  readonly updatedAt: number;
  readonly pinned: boolean;
  readonly archived?: boolean;
  readonly unread: boolean;
  /** Hidden, and still restorable. */
  readonly deleted: boolean;
  /** Deleted for good. Only its ids are left, to tell the server or to keep its session out of the list. */
  readonly erased?: boolean;
  readonly sessionId?: number;
  /** Set for a sub-agent. */
  readonly parentSessionId?: number;
  /** The phase that its session server last listed. */
  readonly phase?: Phase;
  /** Its server may have messages older than the stored ones. */
  readonly hasEarlier: boolean;
  readonly report?: AgentReport;
}

/** Why a message has no reply. */
export type Outcome =
  /** With `withdrawn`, it was stopped while it waited its turn, and never ran. */
  | { readonly kind: 'stopped'; readonly withdrawn?: true }
  /** Stopped here, on a server that cannot cancel: the task may still run. */
  | { readonly kind: 'abandoned' }
  /** The user gave up on it while it was refused or unconfirmed. */
  | { readonly kind: 'discarded' }
  | {
      readonly kind: 'failed';
      /** The server's words. May be empty. */
      readonly error: string;
      /** Such as `interrupted`, `agent_failed`, `unknown_task`, `expired`, `skipped` or `conversation_deleted`. */
      readonly code?: string;
      readonly traceId?: string;
    };

export const WITHDRAWN: Outcome = { kind: 'stopped', withdrawn: true };

/** What the user did to a task when it could no longer take effect. */
export type LateAction = 'stop' | 'withdrawal' | 'answer';

export interface Message {
  /** A user's message has its request id, where the server tells that. Its reply has `replyId(requestId)`. */
  readonly id: string;
  readonly conversationId: string;
  /** Orders the conversation. Fractions place a message between two others. */
  readonly ordinal: number;
  readonly role: 'user' | 'assistant';
  readonly text: string;
  readonly createdAt: number;
  /** A reply's parts, unless it is only text. A user's message keeps its unfinished reply here. */
  readonly parts: readonly ReplyPart[];
  readonly attachments: readonly Attachment[];
  readonly outcome?: Outcome;
  /** On a user's message: the action on its task that came too late. */
  readonly late?: LateAction;
  /** A session server's id for it. */
  readonly remoteId?: number;
  /** On the task protocol: its task, once the server is known to have that. */
  readonly taskId?: string;
  /** On a user's message: its task's `order`, which has become its ordinal. */
  readonly serverOrder?: number;
  /** On a user's message: who began its task. With `agent` it has no text. */
  readonly origin?: Origin;
  /** On a user's message: the task whose reply took it in, so it has no reply of its own. */
  readonly steeredInto?: string;
}

/** The id of a request's reply, the same while it streams and once it is stored. */
export function replyId(requestId: string): string {
  return `${requestId}:reply`;
}
