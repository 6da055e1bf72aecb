/** Why a server could not be reached. A browser can tell only `timeout` from `unreachable`. */
export type NetworkFailure =
  'dns' | 'refused' | 'certificate' | 'not_tls' | 'timeout' | 'cleartext' | 'unreachable';

/** An error that does not end a task. */
export interface Refusal {
  /** The HTTP status, or 0 for a refusal on a socket. */
  readonly status: number;
  readonly error?: string;
  readonly traceId?: string;
}

/** What the host is doing about one request. */
export type LinkState =
  /** Behind an earlier request of its conversation. */
  | { readonly kind: 'queued' }
  | { readonly kind: 'uploading'; readonly sentBytes: number; readonly totalBytes: number }
  | { readonly kind: 'connecting' }
  /** Accepted and followed. In a browser that includes waiting for its turn at a connection. */
  | { readonly kind: 'live' }
  /** The connection failed, and one of the three quick retries is next. */
  | { readonly kind: 'reconnecting' }
  /** Past the quick retries, and trying again every half minute. */
  | { readonly kind: 'lost'; readonly cause?: NetworkFailure }
  /** Waiting for a network. */
  | { readonly kind: 'offline' }
  /** `retryAt` is in milliseconds since 1970. */
  | { readonly kind: 'rate_limited'; readonly retryAt: number }
  | { readonly kind: 'needs_sign_in' }
  /** Waits for `retry`, `stop` or `discard`. With `retrying`, it also tries again every half minute. */
  | ({ readonly kind: 'refused'; readonly retrying?: boolean } & Refusal)
  /** A session server may or may not have the message. Waits for `resend`, `stop` or `discard`. */
  | { readonly kind: 'unconfirmed' };

/**
 * A tracked session's phase. In `RECOVERY_PENDING` it has ended, but has unacknowledged entries.
 */
export type TrackingPhase = 'STARTING' | 'ACTIVE' | 'TERMINAL' | 'RECOVERY_PENDING';

export interface TrackedSession {
  readonly sessionId: number;
  readonly parentId?: number;
  readonly phase: TrackingPhase;
}

export interface AccountState {
  /** Set by 401, 444, a proxy's redirect or login page, or a failed refresh. Cleared by `configure`. */
  readonly needsSignIn: boolean;
  /** Rises each time the host refreshes the tokens: collect them with `getTokens`. */
  readonly tokenRevision: number;
  readonly socket: 'closed' | 'connecting' | 'open';
  /** Every request that the host holds and that has not ended, by request id. */
  readonly requests: Readonly<Record<string, LinkState>>;
  readonly sessions: readonly TrackedSession[];
}

/** Why Android's service ended with work left: its daily budget, a refused start, or 30 idle minutes. */
export type ServiceInterruption = 'timeout' | 'refused' | 'no_contact' | 'unanswered';

export interface HostState {
  readonly online: boolean;
  /** By server id. */
  readonly accounts: Readonly<Record<string, AccountState>>;
  readonly mode: 'plain' | 'service' | 'stopped';
  /** Stays until the user starts new work. */
  readonly interruption?: ServiceInterruption;
}
