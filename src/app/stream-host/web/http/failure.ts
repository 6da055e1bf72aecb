import { fieldsOf, idOf } from '../../../../protocol/sse';
import { ENDING_CODES, type EndingCode } from '../../../../protocol/task-api';
import type { NetworkFailure, Refusal } from '../../host-state';
import type { JournalRecord } from '../../journal-entry';

const DEFAULT_RETRY_MS = 30_000;
const LONGEST_RETRY_MS = 86_400_000;

/** The status that each code comes with. */
const ENDING_STATUS: Record<EndingCode, number> = {
  unknown_task: 404,
  request_conflict: 409,
  expired: 410,
};

/** An error that does not end a task. */
export interface Refused extends Refusal {
  readonly kind: 'refused';
  /**
   * The server's own name for it, or its envelope's number. Absent for a bare status, which a proxy
   * or a tunnel may have sent in the server's place.
   */
  readonly code?: string;
}

/** An error that ends a task. */
export type Rejected = Extract<JournalRecord, { kind: 'rejected' }>;

/** What a failed attempt means. */
export type Failure =
  | { readonly kind: 'transport'; readonly cause?: NetworkFailure }
  /** `byProxy` marks a redirect or a page, which a tunnel also sends during an outage. */
  | { readonly kind: 'sign_in'; readonly byProxy?: boolean }
  | { readonly kind: 'rate_limited'; readonly afterMs: number }
  | Refused
  | Rejected;

export class AttemptError extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.kind);
    this.failure = failure;
  }
}

/** Any error other than an `AttemptError` is taken to be a network failure. */
export function failureOf(error: unknown): Failure {
  return error instanceof AttemptError
    ? error.failure
    : { kind: 'transport', cause: 'unreachable' };
}

/** A redirect is opaque to a page that does not follow it. */
export function statusOf(response: Response): number {
  return response.type === 'opaqueredirect' ? 302 : response.status;
}

export function contentTypeOf(response: Response): string {
  return response.headers.get('content-type')?.trim().toLowerCase() ?? '';
}

/** Throws unless the answer is a success, and not a proxy's login page. */
export async function expectSuccess(response: Response, now: number): Promise<void> {
  const status = statusOf(response);
  const loginPage = response.ok && contentTypeOf(response).startsWith('text/html');
  if (status === 401 || status === 444) throw new AttemptError({ kind: 'sign_in' });
  if ((status >= 300 && status < 400) || loginPage) {
    throw new AttemptError({ kind: 'sign_in', byProxy: true });
  }
  if (response.ok) return;
  if (status >= 502 && status <= 504) throw new AttemptError({ kind: 'transport' });
  if (status === 429) {
    throw new AttemptError({ kind: 'rate_limited', afterMs: retryAfter(response, now) });
  }
  const body = fieldsOf(await response.text());
  const error = idOf(body['error']) ?? idOf(body['message']);
  const traceId = idOf(body['trace_id']) ?? response.headers.get('x-trace-id') ?? undefined;
  const own = ['error', 'code', 'trace_id'].every((field) => idOf(body[field]));
  const ending = ENDING_CODES.find((each) => each === body['code']);
  throw new AttemptError(
    ending && (own || status === ENDING_STATUS[ending])
      ? { kind: 'rejected', code: ending, error: error ?? '', traceId }
      : { kind: 'refused', status, error, traceId, code: own ? idOf(body['code']) : undefined },
  );
}

function retryAfter({ headers }: Response, now: number): number {
  const value = headers.get('retry-after')?.trim() ?? '';
  const ms = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - now;
  return Number.isNaN(ms) ? DEFAULT_RETRY_MS : Math.min(Math.max(ms, 1000), LONGEST_RETRY_MS);
}
