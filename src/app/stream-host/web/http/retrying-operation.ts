import type { LinkState } from '../../host-state';
import type { AccountContext } from './account-context';
import { Timer } from '../clock';
import { failureOf, type Refused, type Rejected, type Failure } from './failure';

const QUICK_RETRIES_MS = [1000, 3000, 8000];
const SLOW_RETRY_MS = 30_000;

const slowRetryMillis = (): number => SLOW_RETRY_MS * (0.8 + Math.random() * 0.4);

/**
 * Something that the host keeps trying until the server has it. This class is the reconnect rule:
 *
 *     attempt ── transport error ─▶ 1, 3, 8 s (`reconnecting`), then every 30 s (`lost`)
 *             ── 429 ─▶ as long as the server says
 *             ── 401 ─▶ until the account is configured again
 *             ── any other error ─▶ as `refused` decides
 */
export abstract class RetryingOperation<Owner extends AccountContext = AccountContext> {
  protected readonly account: Owner;
  #state: LinkState;
  #failures = 0;
  #attempt?: AbortController;
  #closed = false;
  readonly #backOff: Timer;

  constructor(account: Owner, state: LinkState = { kind: 'connecting' }) {
    this.account = account;
    this.#state = state;
    this.#backOff = new Timer(account.environment.clock);
  }

  get state(): LinkState {
    if (this.account.needsSignIn) return { kind: 'needs_sign_in' };
    const failing = this.is('reconnecting', 'lost');
    const connected = failing ? this.account.environment.online : this.account.probe.connected;
    return connected || this.waitingForUser ? this.#state : { kind: 'offline' };
  }

  /** Whether it does nothing more until the user acts. */
  get waitingForUser(): boolean {
    const state = this.#state;
    return state.kind === 'refused' ? !state.retrying : state.kind === 'unconfirmed';
  }

  /** Reads its own state, which `state` hides while the account is offline or needs sign-in. */
  is(...kinds: LinkState['kind'][]): boolean {
    return kinds.includes(this.#state.kind);
  }

  /** Takes the next step, unless it is busy or waiting. */
  advance(): void {
    if (this.#attempt || this.waitingForUser || this.#closed || !this.account.reachable) return;
    if (this.account.probe.confirmed && !this.#backOff.pending) this.step();
  }

  /** Ends a back-off. With `dropConnections` it also gives up the attempt under way. */
  retryNow(dropConnections: boolean): void {
    if (this.is('rate_limited')) return;
    this.#backOff.clear();
    if (dropConnections) this.interrupt();
  }

  /** Starts over now, whatever it was doing or waiting for. */
  restart(): void {
    this.startOver();
    this.advance();
  }

  /** Has the next `advance` start over. */
  startOver(): void {
    this.interrupt();
    this.#backOff.clear();
    this.#failures = 0;
    this.account.probe.recheck();
    this.setState({ kind: 'connecting' });
  }

  close(): void {
    this.#closed = true;
    this.#backOff.clear();
    this.interrupt();
  }

  /** Drops the attempt under way, without counting it as a failure. */
  interrupt(): void {
    this.#attempt?.abort();
    this.#attempt = undefined;
  }

  /** Whether it carries a Stop or an answer, which is retried whatever a proxy replies. */
  protected mustGetThrough(): boolean {
    return true;
  }

  /** Decides what to do next, and does it through `attempt`. */
  protected abstract step(): void;

  /** Called when the server says that this will never succeed. */
  protected abstract rejected(failure: Rejected): void;

  protected attempt(work: (signal: AbortSignal) => Promise<void>): void {
    const attempt = (this.#attempt = new AbortController());
    const settle = (failure?: Failure): void => {
      if (this.#attempt !== attempt) return;
      this.interrupt();
      if (failure) this.handleFailure(failure);
      this.account.advance();
    };
    work(attempt.signal).then(
      () => settle(),
      (error: unknown) => settle(failureOf(error)),
    );
  }

  protected setState(state: LinkState): void {
    if (JSON.stringify(state) === JSON.stringify(this.#state)) return;
    this.#state = state;
    this.account.environment.changed();
  }

  protected resetBackOff(): void {
    this.#failures = 0;
  }

  protected handleFailure(failure: Failure): void {
    switch (failure.kind) {
      case 'transport':
        this.account.probe.recheck();
        return this.#retry({ kind: 'reconnecting' }, { kind: 'lost', cause: failure.cause });
      case 'rate_limited': {
        const retryAt = this.account.environment.clock.now() + failure.afterMs;
        this.setState({ kind: 'rate_limited', retryAt });
        return this.#waitFor(failure.afterMs);
      }
      case 'sign_in':
        if (failure.byProxy && this.mustGetThrough()) return this.#retry({ kind: 'needs_sign_in' });
        return this.account.requireSignIn();
      case 'refused':
        if (this.mustGetThrough()) return this.#retry({ kind: 'reconnecting' }, { kind: 'lost' });
        return this.refused(failure);
      case 'rejected':
        return this.rejected(failure);
    }
  }

  /** Shows a refusal, and waits for the user or, with `retrying`, for the slow retry. */
  protected refused({ status, error, traceId }: Refused, retrying?: true): void {
    this.setState({ kind: 'refused', status, error, traceId, retrying });
    if (retrying) this.#waitFor(slowRetryMillis());
  }

  #retry(whileQuick: LinkState, whileSlow = whileQuick): void {
    const quick = QUICK_RETRIES_MS[this.#failures++];
    this.setState(quick ? whileQuick : whileSlow);
    this.#waitFor(quick ?? slowRetryMillis());
  }

  #waitFor(ms: number): void {
    this.#backOff.set(ms, () => {
      if (this.is('rate_limited')) this.setState({ kind: 'connecting' });
      this.advance();
    });
  }
}
