import { setImmediate as nextTurn } from 'node:timers/promises';

/** How long one piece of a long job may hold the gateway's only thread. */
export const SLICE_MS = 8;

/** Lets a long job share the thread. The job awaits `pause` between its small steps. */
export class Pacer {
  #since = performance.now();

  /** Gives other work a turn, if this job has had its share. */
  async pause(): Promise<void> {
    if (performance.now() - this.#since < SLICE_MS) return;
    await nextTurn();
    this.#since = performance.now();
  }
}
