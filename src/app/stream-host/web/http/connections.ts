import type { Clock } from '../clock';
import { StreamSlots } from './stream-slots';

/** Of a browser's six connections to an origin, one is for Stop and answers, and one for fetches. */
const FOR_STREAMS_AND_POLLS = 4;
const MOST_POLLS = FOR_STREAMS_AND_POLLS - 1;

/** Runs a limited number of calls at a time, in the order they were made. */
class Lane {
  readonly #waiting: (() => void)[] = [];
  #free: number;

  constructor(width: number) {
    this.#free = width;
  }

  async run<Result>(call: () => Promise<Result>): Promise<Result> {
    if (this.#free) this.#free--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return await call();
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#free++;
    }
  }
}

/** Shares out the connections to one origin among all its accounts, so that Stop always has one. */
export class Connections {
  readonly streams: StreamSlots;
  readonly polls = new Lane(MOST_POLLS);
  readonly fetches = new Lane(1);
  readonly #pollingAccounts = new Set<string>();

  constructor(clock: Clock) {
    this.streams = new StreamSlots(clock, FOR_STREAMS_AND_POLLS);
  }

  /** An account that polls for its conversations leaves one connection fewer to the streams. */
  setPolling(serverId: string, polling: boolean): void {
    if (polling) this.#pollingAccounts.add(serverId);
    else this.#pollingAccounts.delete(serverId);
    this.streams.resize(FOR_STREAMS_AND_POLLS - Math.min(this.#pollingAccounts.size, MOST_POLLS));
  }
}
