import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { codeOf, messageOf, SetupError } from '../errors.ts';
import { MIGRATIONS } from './migrations.ts';

const SQLITE_BUSY = 5;

/** The gateway's SQLite file. Every commit is on disk when it returns. */
export class Database {
  readonly #db: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  /** Opens or creates the store in a data folder. A newer or damaged store is left untouched. */
  constructor(folder: string) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const file = join(folder, 'gateway.db');
    if (existsSync(file)) assertReadable(file);
    this.#db = new DatabaseSync(file, { timeout: 5000 });
    this.#db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
    this.transaction(() => {
      const version = versionOf(this.#db);
      for (const migration of MIGRATIONS.slice(version)) this.#db.exec(migration);
      if (version < MIGRATIONS.length) this.#db.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
    });
  }

  /** Runs a statement, and returns how many rows it changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#prepare(sql).run(...values).changes);
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#prepare(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[];
  }

  /** Reads rows one at a time, so that the caller can stop early. */
  each<Row>(sql: string, ...values: SQLInputValue[]): Iterable<Row> {
    return this.#prepare(sql).iterate(...values) as Iterable<Row>;
  }

  /** Runs `work` as one transaction, or as part of the one under way. */
  transaction<T>(work: () => T): T {
    if (this.#db.isTransaction) return work();
    this.#db.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.#db.exec('COMMIT');
      return result;
    } finally {
      if (this.#db.isTransaction) this.#db.exec('ROLLBACK');
    }
  }

  close(): void {
    this.#db.close();
  }

  #prepare(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.#db.prepare(sql)));
    return statement;
  }
}

function versionOf(db: DatabaseSync): number {
  return Number(db.prepare('PRAGMA user_version').get()?.['user_version']);
}

function assertReadable(file: string): void {
  using db = new DatabaseSync(file, { readOnly: true, timeout: 5000 });
  let integrity: unknown;
  try {
    integrity = db.prepare('PRAGMA quick_check(1)').get()?.['quick_check'];
  } catch (error) {
    integrity = messageOf(error);
  }
  if (integrity !== 'ok') {
    throw new SetupError(
      `${file} is damaged (${integrity}). It was left untouched; restore a backup.`,
    );
  }
  if (versionOf(db) > MIGRATIONS.length) {
    throw new SetupError(`${file} is from a newer Holdfast. It was left untouched; upgrade.`);
  }
}

/**
 * Claims a data folder until the returned function is called or the process dies. It is SQLite's
 * lock on a file of its own, so `holdfast pair` can still open the store.
 */
export function lockFolder(folder: string): () => void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const lock = new DatabaseSync(join(folder, 'gateway.lock'));
  try {
    lock.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if (codeOf(error) !== SQLITE_BUSY) throw error;
    throw new SetupError(`Another gateway is using ${folder}. Stop it, or choose another --data.`);
  }
  return () => lock.close();
}
