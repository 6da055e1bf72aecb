import { Injectable, signal } from '@angular/core';

const NONE: ReadonlySet<string> = new Set();

/**
 * Remembers which runs and cards the user has opened. A card cannot do that itself, because it is
 * destroyed when it scrolls far away, and when its task fails or is stopped.
 */
@Injectable({ providedIn: 'root' })
export class OpenedRows {
  readonly #byRequest = signal<ReadonlyMap<string, ReadonlySet<string>>>(new Map());

  /** The keys of the open rows in a request's reply. */
  of(requestId: string): ReadonlySet<string> {
    return this.#byRequest().get(requestId) ?? NONE;
  }

  set(requestId: string, keys: readonly string[], open: boolean): void {
    const opened = new Set(this.of(requestId));
    for (const key of keys) {
      if (open) opened.add(key);
      else opened.delete(key);
    }
    this.#byRequest.update((all) => new Map(all).set(requestId, opened));
  }
}
