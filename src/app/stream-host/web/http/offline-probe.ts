import { Timer } from '../clock';
import type { Endpoint } from './endpoint';
import type { Environment } from '../environment';

const LIMIT_MS = 10_000;
const FIRST_PAUSE_MS = 5000;
const LONGEST_PAUSE_MS = { foreground: 30_000, background: 300_000 };

/**
 * Finds out whether a server answers although the system reports no network, as one on loopback or
 * a VPN may. It asks with `GET info`, so that a message which cannot leave is known not to have left.
 */
export class OfflineProbe {
  readonly #environment: Environment;
  readonly #endpoint: Endpoint;
  readonly #advance: () => void;
  readonly #pause: Timer;
  #call?: AbortController;
  #answered = false;
  #stale = true;
  #failures = 0;

  constructor(environment: Environment, endpoint: Endpoint, advance: () => void) {
    this.#environment = environment;
    this.#endpoint = endpoint;
    this.#advance = advance;
    this.#pause = new Timer(environment.clock);
  }

  /** Whether there is a network, or the server last answered without one. */
  get connected(): boolean {
    return this.#environment.online || this.#answered;
  }

  /** Whether it is connected, and no failure since then calls for a new probe. */
  get confirmed(): boolean {
    return this.#environment.online || !this.#stale;
  }

  /** Whether it is connected. Only this starts a probe, so an idle account sends none. */
  check(): boolean {
    if (!this.confirmed && !this.#call && !this.#pause.pending) void this.#probe();
    return this.connected;
  }

  /** Has the next `check` probe at once. */
  recheck(): void {
    this.#stale = true;
    this.#failures = 0;
    this.#pause.clear();
  }

  /** Forgets the result from the previous network. */
  reset(): void {
    this.#call?.abort();
    this.#call = undefined;
    this.#answered = false;
    this.recheck();
  }

  async #probe(): Promise<void> {
    const call = (this.#call = new AbortController());
    const cancelLimit = this.#environment.clock.after(LIMIT_MS, () => call.abort());
    const answered = await this.#endpoint
      .open({ method: 'GET', path: 'info', signal: call.signal })
      .then(
        ({ status }) => status < 502 || status > 504,
        () => false,
      );
    cancelLimit();
    call.abort();
    if (this.#call !== call) return;
    this.#call = undefined;
    this.#answered = answered;
    this.#stale = !answered;
    if (!answered) {
      const longest = LONGEST_PAUSE_MS[this.#environment.foreground ? 'foreground' : 'background'];
      this.#pause.set(Math.min(FIRST_PAUSE_MS * 2 ** this.#failures++, longest), this.#advance);
    }
    this.#advance();
  }
}
