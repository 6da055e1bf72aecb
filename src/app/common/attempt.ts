import { signal } from '@angular/core';
import { describeProblem } from './problems';

/** The state of a button whose work takes a while and may fail. */
export class Attempt {
  readonly busy = signal(false);
  /** Why the last run failed, in words for the user. */
  readonly problem = signal('');

  constructor(private readonly describe = describeProblem) {}

  async run(work: () => Promise<unknown>): Promise<void> {
    if (this.busy()) return;
    this.busy.set(true);
    this.problem.set('');
    try {
      await work();
    } catch (error) {
      this.problem.set(this.describe(error));
    } finally {
      this.busy.set(false);
    }
  }
}
