import { fieldsOf, idOf } from '../../../protocol/sse';
import { ENDING_CODES } from '../../../protocol/task-api';
import type { NetworkFailure } from '../host-state';
import type { JournalRecord } from '../journal-entry';

const DEFAULT_RETRY_MS = 30_000;
const LONGEST_RETRY_MS = 86_400_000;

/** What a failed attempt means. */
export type Verdict =
  | { readonly kind: 'transport'; readonly cause?: NetworkFailure }
  | { readonly kind: 'sign_in' }
  | { readonly kind: 'rate_limited'; readonly afterMs: number }
  | {
      readonly kind: 'refused';
      readonly status: number;
      readonly error?: string;
      readonly traceId?: string;
    }
  | Extract<JournalRecord, { kind: 'rejected' }>;

export class Setback extends Error {
  readonly verdict: Verdict;

  constructor(verdict: Verdict) {
    super(verdict.kind);
    this.verdict = verdict;
  }
}

/** Anything else that an attempt throws is the network's doing. */
export function verdictOf(error: unknown): Verdict {
  return error instanceof Setback ? error.verdict : { kind: 'transport', cause: 'unreachable' };
}

/** A redirect is opaque to a page that does not follow it. */
export function statusOf(response: Response): number {
  return response.type === 'opaqueredirect' ? 302 : response.status;
}

export function contentTypeOf(response: Response): string {
  return response.headers.get('content-type')?.trim().toLowerCase() ?? '';
}

/** Throws unless the answer is a success from the server itself, and not a proxy's login page. */
export async function expectSuccess(response: Response, now: number): Promise<void> {
  const status = statusOf(response);
  const loginPage = response.ok && contentTypeOf(response).startsWith('text/html');
  if (status === 401 || status === 444 || (status >= 300 && status < 400) || loginPage) {
    throw new Setback({ kind: 'sign_in' });
  }
  if (response.ok) return;
  if (status >= 502 && status <= 504) throw new Setback({ kind: 'transport' });
  if (status === 429) {
    throw new Setback({ kind: 'rate_limited', afterMs: retryAfter(response, now) });
  }
  const body = fieldsOf(await response.text());
  const error = idOf(body['error']) ?? idOf(body['message']);
  const traceId = idOf(body['trace_id']) ?? response.headers.get('x-trace-id') ?? undefined;
  const code = ENDING_CODES.find((ending) => ending === body['code']);
  throw new Setback(
    code
      ? { kind: 'rejected', code, error: error ?? '', traceId }
      : { kind: 'refused', status, error, traceId },
  );
}

function retryAfter({ headers }: Response, now: number): number {
  const value = headers.get('retry-after')?.trim() ?? '';
  const ms = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - now;
  return Number.isNaN(ms) ? DEFAULT_RETRY_MS : Math.min(Math.max(ms, 1000), LONGEST_RETRY_MS);
}
