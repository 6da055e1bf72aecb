import type { EndingCode } from '../../protocol/task-api';
import type { HostRequest } from './definitions';
import type { Refusal } from './host-state';

/** A place in one account's journal. Each start of the host opens a new, random epoch. */
export interface Position {
  readonly epoch: string;
  /** Rises by one with each entry of the epoch, whatever its stream. */
  readonly seq: number;
}

/** A request's stream is its request id, a session's is `session:<id>`, and the rest is `user`. */
export type StreamId = string;

/** Where the host journals session-protocol frames that name no session. */
export const USER_STREAM: StreamId = 'user';

/** The stream of a session's frames. */
export function sessionStream(sessionId: number): StreamId {
  return `session:${sessionId}`;
}

/** The session whose stream this is, if it is a session's. */
export function sessionOf(stream: StreamId): number | undefined {
  return stream.startsWith('session:') ? Number(stream.slice('session:'.length)) : undefined;
}

/** The user's answer to an ask, ready for the wire. */
export interface Answer {
  readonly askId: string;
  /** JSON: the body of `POST /tasks/:id/answers`, or the whole frame on a session. */
  readonly body: string;
}

/** A request that the host has made itself. It has no files and no settings. */
export type TypedRequest = Pick<
  HostRequest,
  'protocol' | 'serverId' | 'requestId' | 'conversationId' | 'title' | 'text' | 'agent'
> & { readonly remoteConversationId?: string; readonly sessionId?: number };

/** What a journal entry says. Absent fields are left out, never `null`. */
export type JournalRecord =
  /**
   * On a task's stream: the server opened a stream that starts after `cursor`.
   * On a session's stream: the host is about to subscribe, and has missed any earlier frames.
   */
  | { readonly kind: 'attached'; readonly cursor?: string; readonly taskId?: string }
  /** On a task's stream, once: its message is going out, so the server may have it from here on. */
  | { readonly kind: 'posting' }
  /** The request was refused before it was accepted, and waits for the user. */
  | ({ readonly kind: 'refused' } & Refusal)
  /**
   * One SSE event or WebSocket frame. `data` is untouched; the host read `type` and `cursor` from
   * it.
   */
  | {
      readonly kind: 'event';
      readonly type: string;
      readonly cursor?: string;
      readonly data: string;
    }
  /** Entries of this stream were dropped here. On stream `*`, entries of any stream may be missing. */
  | { readonly kind: 'gap' }
  /** The user typed a message into a notification, and the host is sending it. It may be repeated. */
  | { readonly kind: 'message'; readonly request: TypedRequest }
  /** The user pressed Stop, in the app or on a notification. On a session's stream it names the run, when known. */
  | { readonly kind: 'stop'; readonly executionId?: string }
  /** The Stop on a session's stream is over: the run that it was meant for has ended. */
  | { readonly kind: 'stop_done' }
  /** The user answered an ask, in the app or on a notification. */
  | ({ readonly kind: 'answer' } & Answer)
  /** The server has the answer, or no longer wants one. */
  | { readonly kind: 'answer_done'; readonly askId: string }
  /** Ends a request: the server refused it for good, or its frame was too large to ever be read or sent. */
  | {
      readonly kind: 'rejected';
      readonly code: EndingCode | 'too_large' | 'session_gone';
      readonly error: string;
      readonly traceId?: string;
    }
  /** Ends a request: it was stopped, but the server has no way to cancel it. */
  | { readonly kind: 'abandoned' }
  /** On a session request's stream: the host made a session for its conversation. */
  | { readonly kind: 'session_created'; readonly sessionId: number }
  /**
   * A session request is about to be sent. `afterMessageId` is the session's newest message, or 0.
   */
  | { readonly kind: 'sending'; readonly sessionId: number; readonly afterMessageId: number }
  /** On a session request's stream: the server has the message. */
  | { readonly kind: 'accepted'; readonly messageId?: number }
  /** Ends a session request whose run is over, or any request that was stopped before it was accepted. */
  | {
      readonly kind: 'finished';
      readonly outcome: 'completed' | 'failed' | 'cancelled';
      readonly error?: string;
    };

/** The stream of a `gap` that may affect any stream. */
export const EVERY_STREAM: StreamId = '*';

/** One line of the journal. */
export type JournalEntry = JournalRecord & { readonly stream: StreamId };

/** A bounded run of entries, oldest first. */
export interface JournalPage {
  readonly entries: readonly JournalEntry[];
  /** The position of the last entry: read on after it, and acknowledge it. Absent when there are none. */
  readonly last?: Position;
  /** Whether the journal already holds entries after these. */
  readonly more: boolean;
}
