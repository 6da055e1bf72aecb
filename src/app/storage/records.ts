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
  /** The protocol for new conversations. On a server with both, `session` turns on sharing. */
  readonly protocol: Protocol;
  readonly protocols: readonly Protocol[];
  readonly features: readonly string[];
  /** The agents as last fetched, so that a conversation can be started offline. */
  readonly agents: readonly AgentInfo[];
  readonly allowCleartext: boolean;
  /** Its conversations and unfinished tasks are kept, hidden, until the same user signs in again. */
  readonly signedOut: boolean;
}

/** Where a conversation runs: its server, its agent and its folder. */
export interface ConversationStart {
  readonly serverId: string;
  readonly agent?: string;
  readonly folder?: string;
  readonly agentSession?: string;
  /** Whether its model on Mao accepts images, once that is known. */
  readonly takesImages?: boolean;
}

/** A new chat's settings while the user is still choosing them. */
export interface DraftStart extends ConversationStart {
  readonly agentSessionTitle?: string;
}

export interface Conversation extends ConversationStart {
  readonly id: string;
  readonly protocol: Protocol;
  readonly title: string;
  /** The user chose the title, so the server's does not replace it. */
  readonly renamed: boolean;
  readonly updatedAt: number;
  readonly pinned: boolean;
  readonly unread: boolean;
  /** Hidden, and still restorable. */
  readonly deleted: boolean;
  /** Deleted for good. Only its ids are left, to deliver a Stop or to keep its session out of the list. */
  readonly erased?: boolean;
  readonly sessionId?: number;
  /** Set for a sub-agent. */
  readonly parentSessionId?: number;
  /** The phase that its session server last listed. */
  readonly phase?: Phase;
  /** Its session server may have messages older than the stored ones. */
  readonly hasEarlier: boolean;
}

/** Why a message has no reply. */
export type Outcome =
  | { readonly kind: 'stopped' }
  /** Stopped here, on a server that cannot cancel: the task may still run. */
  | { readonly kind: 'abandoned' }
  /** The user gave up on it while it was refused or unconfirmed. */
  | { readonly kind: 'discarded' }
  | {
      readonly kind: 'failed';
      /** The server's words. May be empty. */
      readonly error: string;
      /** Such as `interrupted`, `agent_failed`, `unknown_task`, `expired`, `request_conflict`, `too_large`. */
      readonly code?: string;
      readonly traceId?: string;
    };

/** What the user did to a task when it could no longer take effect. */
export type LateAction = 'stop' | 'withdrawal' | 'answer';

export interface Message {
  /** For a message sent from this device, the request id. Its reply has `replyId(requestId)`. */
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
}

/** The id of a request's reply, the same while it streams and once it is stored. */
export function replyId(requestId: string): string {
  return `${requestId}:reply`;
}
