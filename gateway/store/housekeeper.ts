import { setImmediate as nextTurn } from 'node:timers/promises';
import { SLICE_MS } from '../pacer.ts';
import type { Database } from './database.ts';
import type { Store } from './store.ts';
import { errorEnding, type Task } from './tasks.ts';

/** What is deleted is overwritten, so a commit's cost follows its bytes. */
const SLICE_BYTES = 512 * 1024;
const STEP_BYTES = 32 * 1024;
/** What deleting any row costs, counted as bytes. */
const ROW_BYTES = 100;
const PAGE_BYTES = 4096;
/** A larger store is not rewritten, because that would hold up a restart for too long. */
const REWRITE_BYTES = 256 * 1024 * 1024;

/** A long job as small steps, each of which yields about how many bytes it changed. */
type Steps = Generator<number, void>;

/** Drops what has expired and erases what was deleted, in commits too small to hold up other work. */
export class Housekeeper {
  readonly #store: Store;
  readonly #db: Database;
  #erasing: Promise<void> = Promise.resolve();
  #closed = false;

  constructor(store: Store) {
    this.#store = store;
    this.#db = store.db;
  }

  /** Drops the tool bodies of the tasks that ended before `time`, and the files that are as old. */
  expire(time: number): Promise<void> {
    return this.#run(this.#expiry(time));
  }

  /** Erases the tasks of every deleted conversation. They must all have ended. */
  erase(): Promise<void> {
    const run = (): Promise<void> => this.#run(this.#erasure());
    return (this.#erasing = this.#erasing.then(run, run));
  }

  /** Stops between two commits. What is left is taken up at the next start. */
  close(): void {
    this.#closed = true;
  }

  async #run(steps: Steps): Promise<void> {
    while (!this.#closed && this.#db.transaction(() => takeSlice(steps))) await nextTurn();
    do await nextTurn();
    while (!this.#closed && this.#db.shrink(SLICE_BYTES / PAGE_BYTES));
    if (!this.#closed) this.#db.emptyLog();
  }

  *#expiry(time: number): Steps {
    const due = `SELECT seq FROM tasks INDEXED BY tasks_to_expire
      WHERE ended_at < ? AND NOT expired AND fingerprint NOT NULL LIMIT 1`;
    for (let task; (task = this.#db.get<{ seq: number }>(due, time));) {
      yield* this.#deleteRows('tool_bodies', 'tool_id', 'data', task.seq);
      this.#db.run('UPDATE tasks SET expired = 1 WHERE seq = ?', task.seq);
      yield PAGE_BYTES;
    }
    while (this.#store.attachments.expireOne(time)) yield PAGE_BYTES;
  }

  *#erasure(): Steps {
    const { tasks } = this.#store;
    const due = 'SELECT conversation_id AS id FROM erasures LIMIT 1';
    for (let conversation; (conversation = this.#db.get<{ id: number }>(due));) {
      let seq = Number.MAX_SAFE_INTEGER;
      for (let task; (task = tasks.before(conversation.id, seq, 1)[0]); seq = task.seq) {
        yield* this.#eraseTask(task);
      }
      this.#db.run('DELETE FROM erasures WHERE conversation_id = ?', conversation.id);
      this.#db.run(`REPLACE INTO settings VALUES ('erased', '')`);
      yield PAGE_BYTES;
    }
  }

  /** The request id stays, with a `cancelled` event above its last, so a late repeat never runs. */
  *#eraseTask(task: Task): Steps {
    const { events, attachments } = this.#store;
    const ending = errorEnding(task, 'cancelled', 'The conversation was deleted');
    events.append(task, events.lastId(task) + 1, ending);
    this.#db.run(
      `UPDATE tasks SET text = '""', attachments = '[]', settings = NULL, fingerprint = NULL,
         status = 'cancelled', ended_at = coalesce(ended_at, ?), ending = ? WHERE seq = ?`,
      Date.now(),
      JSON.stringify(ending),
      task.seq,
    );
    yield PAGE_BYTES;
    const earlier = `type != 'ack' AND id < (SELECT max(id) FROM events WHERE task_seq = ?1)`;
    yield* this.#deleteRows('events', 'id', 'data', task.seq, earlier);
    yield* this.#deleteRows('tool_bodies', 'tool_id', 'data', task.seq);
    yield* this.#deleteRows('message_ids', 'id', 'id', task.seq);
    yield* this.#deleteRows('undos', 'seq', 'undo', task.seq);
    this.#db.run('DELETE FROM task_changes WHERE task_seq = ?', task.seq);
    while (attachments.eraseOneOf(task)) yield PAGE_BYTES;
  }

  /** Deletes a task's rows from a table, a few in each step. */
  *#deleteRows(table: string, key: string, content: string, seq: number, filter = 'TRUE'): Steps {
    const rows = `FROM ${table} WHERE task_seq = ?1 AND ${filter}`;
    const select = `SELECT octet_length(${content}) + ${ROW_BYTES} AS bytes ${rows} ORDER BY ${key}`;
    const sizeOf = ({ bytes }: { bytes: number }): number => bytes;
    for (;;) {
      const some = this.#db.some(STEP_BYTES, sizeOf, select, seq);
      if (some.length === 0) return;
      this.#db.run(
        `DELETE FROM ${table} WHERE task_seq = ?1 AND ${key} IN
        (SELECT ${key} ${rows} ORDER BY 1 LIMIT ?2)`,
        seq,
        some.length,
      );
      yield some.reduce((sum, row) => sum + row.bytes, 0);
    }
  }
}

/**
 * SQLite overwrites what it deletes. But when it moves a row between pages it sometimes leaves a
 * copy behind, which only a rewrite removes. That blocks, so it is done once the server has closed.
 */
export function rewriteAfterErasure(db: Database): void {
  const flag = `FROM settings WHERE name = 'erased'`;
  if (db.get(`SELECT 1 ${flag}`) && db.bytes <= REWRITE_BYTES && db.rewrite())
    db.run(`DELETE ${flag}`);
}

/** Takes as many steps as fit in one commit. Returns false once there are no more. */
function takeSlice(steps: Steps): boolean {
  const deadline = performance.now() + SLICE_MS;
  for (let bytes = 0; bytes < SLICE_BYTES && performance.now() < deadline;) {
    const step = steps.next();
    if (step.done) return false;
    bytes += step.value;
  }
  return true;
}
