import { signal } from '@angular/core';
import { describeProblem } from './problems';

/** The state of a button whose work takes a while and may fail. */
export class Attempt {
  readonly busy = signal(false);
  /** Why the last run failed, in words for the user. */
  readonly problem = signal('');
  #running?: AbortController;

  constructor(private readonly describe = describeProblem) {}

  /** Work that goes on after a wait should first check that `signal` has not been aborted. */
  async run(work: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    if (this.busy()) return;
    const { signal } = (this.#running = new AbortController());
    this.busy.set(true);
    this.problem.set('');
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) this.problem.set(this.describe(error));
    } finally {
      if (!signal.aborted) this.busy.set(false);
    }
  }

  /** Stops waiting for the run, and forgets any problem. */
  cancel(): void {
    this.#running?.abort();
    this.busy.set(false);
    this.problem.set('');
  }
}
