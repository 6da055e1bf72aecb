import { Injectable, signal } from '@angular/core';

const NONE: ReadonlySet<string> = new Set();

/**
 * Remembers which runs and cards the user has opened. A card cannot do that itself, because it is
 * destroyed when it scrolls far away, and when its task fails or is stopped.
 */
@Injectable({ providedIn: 'root' })
export class OpenedRows {
  readonly #byReply = signal<ReadonlyMap<string, ReadonlySet<string>>>(new Map());

  /** The keys of a reply's open rows. */
  of(replyId: string): ReadonlySet<string> {
    return this.#byReply().get(replyId) ?? NONE;
  }

  set(replyId: string, keys: readonly string[], open: boolean): void {
    const opened = new Set(this.of(replyId));
    for (const key of keys) {
      if (open) opened.add(key);
      else opened.delete(key);
    }
    this.#byReply.update((all) => new Map(all).set(replyId, opened));
  }
}
