import { Timer, type Clock } from '../clock';

const TURN_MS = 3000;

/** What a task wants a connection for. A `queued` task waits on the server behind another one. */
export type Need = 'upload' | 'post' | 'running' | 'queued';

/** A task takes a slot at once from one of a lower rank, and by turns from one of its own. */
const RANK: Record<Need, number> = { upload: 2, post: 2, running: 1, queued: 0 };

export interface Streamer {
  readonly need: Need;
  /** Closes its connection and gives back its slot. */
  interrupt(): void;
  advance(): void;
}

const rankOf = ({ need }: Streamer): number => RANK[need];

/** Lets any number of tasks take turns at a few long-lived connections. */
export class StreamSlots {
  readonly #holders = new Set<Streamer>();
  readonly #waiting = new Set<Streamer>();
  readonly #turn: Timer;
  #size: number;

  constructor(clock: Clock, size: number) {
    this.#turn = new Timer(clock);
    this.#size = size;
  }

  resize(size: number): void {
    this.#size = size;
    while (this.#holders.size > size && this.#evict(RANK.running));
    queueMicrotask(() => this.#offer());
  }

  /** Whether it may open a connection now. If not, it is advanced when its turn comes. */
  take(streamer: Streamer): boolean {
    this.#waiting.add(streamer);
    if (this.#line[0] === streamer) {
      if (this.#holders.size >= this.#size) this.#evict(rankOf(streamer) - 1);
      if (this.#holders.size < this.#size) {
        this.#waiting.delete(streamer);
        this.#holders.add(streamer);
        return true;
      }
    }
    this.#scheduleTurn();
    return false;
  }

  release(streamer: Streamer): void {
    this.#waiting.delete(streamer);
    if (this.#holders.delete(streamer)) queueMicrotask(() => this.#offer());
  }

  /** Who is served next. An upload cannot be interrupted, so uploads leave one slot to the rest. */
  get #line(): Streamer[] {
    const uploads = [...this.#holders].filter(({ need }) => need === 'upload').length;
    const mayUpload = uploads < Math.max(this.#size - 1, 1);
    return [...this.#waiting]
      .filter(({ need }) => mayUpload || need !== 'upload')
      .sort((a, b) => rankOf(b) - rankOf(a));
  }

  #scheduleTurn(): void {
    if (this.#turn.pending) return;
    this.#turn.set(TURN_MS, () => {
      for (const waiter of this.#line) this.#evict(Math.min(rankOf(waiter), RANK.running));
      this.#offer();
    });
  }

  /** Sends the oldest holder of the lowest rank to the back of the line, unless it ranks higher. */
  #evict(highestRank: number): boolean {
    const [holder] = [...this.#holders].sort((a, b) => rankOf(a) - rankOf(b));
    if (!holder || rankOf(holder) > highestRank) return false;
    holder.interrupt();
    this.#waiting.add(holder);
    return true;
  }

  /** Those that still want a slot ask again, so one that has lost interest holds up nobody. */
  #offer(): void {
    const waiting = [...this.#waiting].sort((a, b) => rankOf(b) - rankOf(a));
    this.#waiting.clear();
    for (const waiter of waiting) waiter.advance();
  }
}
