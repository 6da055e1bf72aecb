import type { Files } from './files';
import type { StreamSlots } from './stream-slots';

/** Calls off a timer. */
export type Cancel = () => void;

export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
  after(ms: number, run: () => void): Cancel;
}

/** What all the accounts of a host share. */
export interface Environment {
  readonly clock: Clock;
  readonly files: Files;
  readonly slots: StreamSlots;
  readonly online: boolean;
  readonly foreground: boolean;
  /** Says that `getState` would answer differently now. */
  changed(): void;
}

/** One deadline that can be moved or called off. */
export class Timer {
  readonly #clock: Clock;
  #cancel?: Cancel;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get pending(): boolean {
    return this.#cancel !== undefined;
  }

  set(ms: number, run: () => void): void {
    this.clear();
    this.#cancel = this.#clock.after(ms, () => {
      this.#cancel = undefined;
      run();
    });
  }

  clear(): void {
    this.#cancel?.();
    this.#cancel = undefined;
  }
}
