import { Timer, type Clock } from '../clock';

/** A browser opens six connections to an origin. Two stay free for Stop, answers and the app's files. */
const SLOTS = 4;
const TURN_MS = 3000;

export interface Streamer {
  readonly accepted: boolean;
  readonly state: { readonly kind: string };
  /** Closes its stream and gives back its slot. */
  interrupt(): void;
  advance(): void;
}

/** Lets any number of tasks take turns at a few streams. A message not yet sent goes first. */
export class StreamSlots {
  readonly #holders = new Set<Streamer>();
  readonly #waiting = new Set<Streamer>();
  readonly #turn: Timer;

  constructor(clock: Clock) {
    this.#turn = new Timer(clock);
  }

  /** Whether it may open a stream now. If not, it is advanced when its turn comes. */
  take(streamer: Streamer): boolean {
    if (!streamer.accepted && this.#holders.size >= SLOTS) this.#evict(1);
    const [next = streamer] = this.#waiting;
    if (this.#holders.size < SLOTS && (next === streamer || !streamer.accepted)) {
      this.#waiting.delete(streamer);
      this.#holders.add(streamer);
      return true;
    }
    this.#queue(streamer);
    return false;
  }

  release(streamer: Streamer): void {
    this.#waiting.delete(streamer);
    if (this.#holders.delete(streamer)) queueMicrotask(() => this.#offer());
  }

  #queue(streamer: Streamer): void {
    this.#waiting.add(streamer);
    if (!this.#turn.pending) this.#turn.set(TURN_MS, () => this.#evict(this.#waiting.size));
  }

  #evict(count: number): void {
    const live = [...this.#holders].filter(({ state }) => state.kind === 'live');
    for (const holder of live.slice(0, count)) {
      holder.interrupt();
      this.#queue(holder);
    }
    for (const waiter of this.#waiting) this.#queue(waiter);
  }

  #offer(): void {
    const waiting = [...this.#waiting];
    this.#waiting.clear();
    for (const waiter of waiting) waiter.advance();
  }
}
