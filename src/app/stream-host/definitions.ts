import type { PluginListenerHandle } from '@capacitor/core';
import type { HostState, NetworkFailure, Refusal } from './host-state';
import type { Answer, JournalPage, Position, StreamId } from './journal-entry';
import type { PushState } from './push-state';

/** Names one account on one server. Each has its own tokens, journal and connections. */
export interface AccountRef {
  readonly serverId: string;
}

export interface RequestRef extends AccountRef {
  readonly requestId: string;
}

export interface SessionRef extends AccountRef {
  readonly sessionId: number;
}

export interface Tokens {
  readonly token?: string;
  /** For a session server's `/auth/refresh`. */
  readonly refreshToken?: string;
}

export interface ServerConfig extends AccountRef, Tokens {
  /** Origin and path prefix, ending in a slash. It never changes for a server id. */
  readonly baseUrl: string;
  /** Sent with every request, for a proxy. A browser cannot put them on a WebSocket. */
  readonly headers: Readonly<Record<string, string>>;
  /**
   * The user accepted plain HTTP to this private address. It is always allowed to loopback, and
   * never to a public address.
   */
  readonly allowCleartext: boolean;
  /** Whether the task protocol's cancel routes exist. */
  readonly canCancel: boolean;
  /**
   * Whether `POST /sessions` makes one session for each conversation id. Defaults to `canCancel`.
   */
  readonly takesConversationId?: boolean;
  /** Whether to keep a session-protocol socket. */
  readonly sessions: boolean;
  /**
   * Whether the server has the `conversations` feature. The host then asks for the compact view,
   * attaches with `GET` once it has a task id, and follows sub-agents.
   */
  readonly conversations?: boolean;
}

/** A file that the host stores. */
export interface Attachment {
  /** A UUID. */
  readonly id: string;
  readonly name: string;
  readonly type: string;
  readonly size: number;
  /** Where a session server keeps it, for a picture that this device does not have. */
  readonly url?: string;
}

/** What a request holds on either protocol. */
export interface RequestBase extends RequestRef {
  readonly conversationId: string;
  /** Names the work in notifications. */
  readonly title: string;
  readonly text: string;
  /** When it was sent, in milliseconds since 1970. A notification counts its time from this. */
  readonly createdAt?: number;
  readonly agent?: string;
  readonly folder?: string;
  readonly agentSession?: string;
  /** Uploaded before the message, unless the server is known to have accepted it. */
  readonly attachments: readonly Attachment[];
  /** The user has stopped it: cancel, and never submit. */
  readonly stopped: boolean;
  /** It was refused before it was accepted, so it waits for `retry`, `stop` or `discard`. */
  readonly refusal?: Refusal;
}

/** A message for `POST /message`. */
export interface TaskRequest extends RequestBase {
  readonly protocol: 'task';
  readonly taskId?: string;
  /** The cursor of the last event in the app's draft. */
  readonly cursor?: string;
  /** The server is known to have it. */
  readonly accepted: boolean;
  /** The answers that are not delivered yet. */
  readonly answers: readonly Answer[];
  /**
   * For a stopped request, the ids of its stopped follow-ups, newest first. They are cancelled
   * before it, because its end would start them.
   */
  readonly withdrawFirst?: readonly string[];
  /** The server's id for the conversation, which is posted in place of `conversationId`. */
  readonly remoteConversationId?: string;
  /** The request that must not have failed. This one waits until the server has heard of that one. */
  readonly after?: string;
  /** A JSON object of more fields for the message, which the host posts without reading them. */
  readonly extraFields?: string;
  /** It is a sub-agent's task, whose success is not announced. */
  readonly subagent?: boolean;
  /**
   * It is only a Stop, for `taskId` and all that this has spawned. It never attaches, and ends with
   * `finished` once the server confirms, or says that it does not know the task.
   */
  readonly descendants?: boolean;
}

/** A message for `send_message`. Its request id is the frame's `eventId`. */
export interface SessionRequest extends RequestBase {
  readonly protocol: 'session';
  /** Absent for a new conversation: the host makes one session for all its requests. */
  readonly sessionId?: number;
  /**
   * With `in_doubt`, it may have been sent after message `afterMessageId`, so the host checks
   * first.
   */
  readonly delivery: 'unsent' | 'in_doubt' | 'accepted';
  readonly afterMessageId?: number;
}

export type HostRequest = TaskRequest | SessionRequest;

export interface RestCall extends AccountRef {
  readonly method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** Relative to the base URL, with its query. One that would leave the prefix is rejected. */
  readonly path: string;
  /** JSON. */
  readonly body?: string;
}

export type RestResult =
  | { readonly status: number; readonly contentType: string; readonly body: string }
  | { readonly failure: NetworkFailure };

/** What another app handed over through Android's share sheet. */
export interface SharedContent {
  readonly text?: string;
  readonly attachments: readonly Attachment[];
  /** The names of files that were too large or could not be read. */
  readonly refused: readonly string[];
}

/** The conversation of a notification. The host may know only the server's ids. */
export interface TapTarget extends AccountRef {
  readonly conversationId?: string;
  readonly sessionId?: number;
}

/**
 * Owns the connections while JavaScript is frozen or gone, and journals what arrives on them.
 * JavaScript pulls: the host sends only hints, and none while the Android app is in the background.
 * Calls take effect in the order they are made.
 */
export interface StreamHostPlugin {
  /**
   * Opens an account or replaces its settings, and resumes what waited for sign-in. Tokens equal to
   * the ones last given here do not replace a pair that the host has refreshed since.
   * Rejects another `baseUrl` for a known id.
   */
  configure(config: ServerConfig): Promise<void>;
  /** The tokens that the host is using now. */
  getTokens(account: AccountRef): Promise<Tokens>;
  /**
   * On Android, puts an open account's settings and tokens in the host's vault, so that a
   * notification's buttons work with no app. Later changes to them follow by themselves.
   */
  remember(account: AccountRef): Promise<void>;
  /** What the vault holds for an account. Absent if it has nothing, or its key is lost. */
  getRemembered(account: AccountRef): Promise<{ config?: ServerConfig }>;
  /** Closes an account's connections, and drops its work, tokens, journal, push and notifications. */
  forget(account: AccountRef): Promise<void>;
  /**
   * One call with the account's token and headers, no redirect and no resend. A session server's
   * 401 refreshes once. A `GET` fails at once when the network changes. With `conversations`, a
   * browser makes an origin's calls one at a time, except long polls, which have a `wait` parameter.
   */
  request(call: RestCall): Promise<RestResult>;

  /**
   * Takes on a request, behind the earlier ones of its conversation. If the host holds it already,
   * only `stopped`, `answers` and a first `taskId` are taken over; if its end is journaled but not acknowledged, nothing
   * happens. `userInitiated` is true for a Send, which alone may start the service after a timeout.
   */
  submit(options: { request: HostRequest; userInitiated: boolean }): Promise<void>;
  /**
   * Follows a task from `request.cursor`, even if the host has seen its end. If the host holds it
   * already, it takes over what `submit` would.
   */
  reattach(options: { request: TaskRequest }): Promise<void>;
  /** Stops a request, or a session's run (`executionId`, when known). Kept until the server confirms. */
  stop(options: AccountRef & { stream: StreamId; executionId?: string }): Promise<void>;
  /** Answers an ask of a task or a session. Kept until the server confirms; the first for an ask wins. */
  answer(options: AccountRef & { stream: StreamId; answer: Answer }): Promise<void>;
  /**
   * Tries a request now, whatever it is waiting for. An `unconfirmed` one needs `resend` instead.
   */
  retry(request: RequestRef): Promise<void>;
  /** Sends an `unconfirmed` message again, when the user asks for that. */
  resend(request: RequestRef): Promise<void>;
  /** Lets go of a request without telling the server. */
  discard(request: RequestRef): Promise<void>;

  /** Passes on a session's frames while in the foreground, and tracks it if it is running. */
  subscribe(session: SessionRef & { conversationId: string; title: string }): Promise<void>;
  /** Ends a subscription. A tracked session stays tracked. */
  unsubscribe(session: SessionRef): Promise<void>;
  /**
   * Reports that REST says a session has ended. The host checks a new snapshot before it stops
   * tracking.
   */
  untrack(session: SessionRef): Promise<void>;

  /**
   * Reads the entries after a position: at most 200, and no more once 256 KB are reached. With no
   * position, or one whose epoch the journal does not have, it reads from the oldest unacknowledged entry.
   */
  readJournal(options: AccountRef & { after?: Position; through?: Position }): Promise<JournalPage>;
  /** The position of the newest unacknowledged entry, to read `through`. */
  getJournalHead(account: AccountRef): Promise<{ head?: Position }>;
  /** Everything up to and including this position is stored in the app's database. */
  acknowledge(options: AccountRef & { through: Position }): Promise<void>;
  getState(): Promise<HostState>;

  /** Names the conversation on screen, which raises no notification while the app is in the foreground. */
  setVisibleConversation(options: {
    conversationId?: string;
    remoteConversationId?: string;
  }): Promise<void>;

  /** Writes a piece of an attachment at `offset`. It is durable once the piece marked `last` is written. */
  writeAttachment(piece: {
    id: string;
    offset: number;
    base64: string;
    last: boolean;
  }): Promise<void>;
  /** A `file:` or `blob:` URL, for `Capacitor.convertFileSrc`. Absent when the file is gone. */
  getAttachmentUrl(options: { id: string; type: string }): Promise<{ url?: string }>;
  /**
   * Stores a server's file as the attachment `id`, whole or not at all. The call ends as `request`
   * does: with status 200 and no body once it is stored, and with 413 for a file past the limit.
   */
  downloadAttachment(options: AccountRef & { id: string; path: string }): Promise<RestResult>;
  /** On Android, offers a copy of an attachment to the apps that can show it. Rejects if it is gone. */
  openAttachment(attachment: Pick<Attachment, 'id' | 'name' | 'type'>): Promise<void>;
  /** As `openAttachment`, but through the share sheet. */
  shareAttachment(attachment: Pick<Attachment, 'id' | 'name' | 'type'>): Promise<void>;
  /** Deletes the attachments older than a day that are not listed. */
  pruneAttachments(options: { keep: readonly string[] }): Promise<void>;
  /** Hands over what was shared to the app, once. */
  takeShared(): Promise<{ shared?: SharedContent }>;
  /** Hands over the last tap on a notification, once. */
  takeTap(): Promise<{ tap?: TapTarget }>;

  /** On Android, the UnifiedPush distributors that are installed, and the accounts' registrations. */
  getPush(): Promise<PushState>;
  /** Asks a distributor for an address. `vapid` is the server's key, and `label` names the account. */
  registerPush(
    options: AccountRef & { distributor: string; vapid: string; label: string },
  ): Promise<void>;
  unregisterPush(account: AccountRef): Promise<void>;

  /** An account's journal has new entries. At most ten a second, and on Android one on return to the foreground. */
  addListener(
    event: 'journalAdvanced',
    listener: (account: AccountRef) => void,
  ): Promise<PluginListenerHandle>;
  /** `getState` or `getPush` would answer differently now, or `takeShared` or `takeTap` may have something. Coalesced in the same way. */
  addListener(
    event: 'stateChanged' | 'pushChanged' | 'shared' | 'tapped',
    listener: () => void,
  ): Promise<PluginListenerHandle>;
}
