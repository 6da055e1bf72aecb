import { EventEmitter } from 'node:events';
import type { Database } from './database.ts';

/** Each user's counter of changes, by which a device asks for what it has not seen. */
export class Revisions {
  readonly #db: Database;
  readonly #watchers = new EventEmitter().setMaxListeners(0);

  constructor(db: Database) {
    this.#db = db;
  }

  current(user: string): number {
    const sql = 'SELECT rev FROM revisions WHERE user = ?';
    return this.#db.get<{ rev: number }>(sql, user)?.rev ?? 0;
  }

  /** Takes the next value. It never lags behind the clock, so a restored backup reuses none. */
  next(user: string): number {
    const { rev } = this.#db.get(
      `INSERT INTO revisions VALUES (?1, ?2)
       ON CONFLICT DO UPDATE SET rev = max(rev + 1, excluded.rev) RETURNING rev`,
      user,
      Date.now(),
    ) as { rev: number };
    // Transactions are synchronous, so this one is over by the time a watcher looks.
    queueMicrotask(() => this.#watchers.emit(`user ${user}`));
    return rev;
  }

  /** Calls `watcher` whenever the user's counter may have moved. Returns a function to stop. */
  watch(user: string, watcher: () => void): () => void {
    this.#watchers.on(`user ${user}`, watcher);
    return () => void this.#watchers.off(`user ${user}`, watcher);
  }
}
