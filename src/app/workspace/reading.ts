import {
  computed,
  effect,
  linkedSignal,
  signal,
  untracked,
  type WritableSignal,
} from '@angular/core';
import type { Observable } from 'rxjs';

/**
 * Follows the newest value of a read. Unlike a resource, it keeps that value beside an error, so a
 * copy from the device stays on screen when the server cannot be reached.
 */
export class Reading<T> {
  readonly value: WritableSignal<T | undefined>;
  readonly error = signal<unknown>(undefined);
  readonly #repeats = signal(0);

  /** A new `source` starts afresh. A change of `revision` repeats the read, and keeps the value meanwhile. */
  constructor(source: () => Observable<T> | undefined, revision: () => unknown = () => undefined) {
    const read = computed(source);
    const due = computed(revision);
    this.value = linkedSignal({ source: read, computation: () => undefined });
    effect((onCleanup) => {
      const [values] = [read(), due(), this.#repeats()];
      untracked(() => {
        this.error.set(undefined);
        const subscription = values?.subscribe({
          next: (value) => this.value.set(value),
          error: (error: unknown) => this.error.set(error),
        });
        onCleanup(() => subscription?.unsubscribe());
      });
    });
  }

  repeat(): void {
    this.#repeats.update((count) => count + 1);
  }
}
