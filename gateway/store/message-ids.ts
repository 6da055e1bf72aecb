import type { Database } from './database.ts';
import type { Task } from './tasks.ts';

/** An agent's own ids for each task's reply, by which the task is recognised in a replay. */
export class MessageIds {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add({ seq }: Task, ids: readonly string[]): void {
    for (const id of ids) this.#db.run('INSERT OR IGNORE INTO message_ids VALUES (?, ?)', seq, id);
  }

  of({ seq }: Task): string[] {
    const sql = 'SELECT id FROM message_ids WHERE task_seq = ?';
    return this.#db.all<{ id: string }>(sql, seq).map(({ id }) => id);
  }
}
