import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { codeOf, SetupError } from '../errors.ts';
import { assertReadable, noteDamage, versionOf } from './integrity.ts';
import { MIGRATIONS } from './migrations.ts';

const SQLITE_BUSY = 5;
const INCREMENTAL_VACUUM = 2;
const BUSY_MS = 5000;

/** The gateway's SQLite file. Every commit is on disk when it returns. */
export class Database {
  readonly #file: string;
  readonly #db: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  /** Opens or creates the store in a data folder. A newer or damaged store is left untouched. */
  constructor(folder: string) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.#file = join(folder, 'gateway.db');
    if (existsSync(this.#file)) assertReadable(this.#file);
    this.#db = new DatabaseSync(this.#file, { timeout: BUSY_MS });
    // Deleted text is overwritten, and the pages that it frees can be given back.
    this.#db.exec('PRAGMA secure_delete = ON; PRAGMA auto_vacuum = INCREMENTAL');
    this.#db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
    this.transaction(() => this.#migrate());
    // A file from before version 3 must be rewritten once before it can shrink.
    if (this.#pragma('auto_vacuum') !== INCREMENTAL_VACUUM) this.rewrite();
  }

  /** Runs a statement, and returns how many rows it changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return this.#use(sql, (statement) => Number(statement.run(...values).changes));
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#use(sql, (statement) => statement.get(...values) as Row | undefined);
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#use(sql, (statement) => statement.all(...values) as Row[]);
  }

  /** Reads rows until their sizes add up to `budget`. The row that passes it is the last. */
  some<Row>(
    budget: number,
    sizeOf: (row: Row) => number,
    sql: string,
    ...values: SQLInputValue[]
  ): Row[] {
    return this.#use(sql, (statement) => {
      const rows: Row[] = [];
      let size = 0;
      for (const row of statement.iterate(...values) as Iterable<Row>) {
        rows.push(row);
        if ((size += sizeOf(row)) >= budget) break;
      }
      return rows;
    });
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

  /** Gives up to `pages` free pages back to the file system. Returns false if there were none. */
  shrink(pages: number): boolean {
    const before = this.#pragma('freelist_count');
    if (before > 0) this.#db.exec(`PRAGMA incremental_vacuum(${pages})`);
    return this.#pragma('freelist_count') < before;
  }

  get bytes(): number {
    return this.#pragma('page_count') * this.#pragma('page_size');
  }

  /** Writes the whole file anew. Returns false, and changes nothing, if there is no room for that. */
  rewrite(): boolean {
    try {
      this.#db.exec('VACUUM');
      this.emptyLog();
      return true;
    } catch {
      return false;
    }
  }

  /** Empties the write-ahead log, which holds old copies of pages. It never waits for a reader. */
  emptyLog(): void {
    this.#db.exec('PRAGMA busy_timeout = 0');
    try {
      this.#db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    } finally {
      this.#db.exec(`PRAGMA busy_timeout = ${BUSY_MS}`);
    }
  }

  close(): void {
    this.#db.close();
  }

  #migrate(): void {
    const version = versionOf(this.#db);
    for (const migration of MIGRATIONS.slice(version)) {
      if (typeof migration === 'string') this.#db.exec(migration);
      else migration(this.#db);
    }
    if (version < MIGRATIONS.length) this.#db.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
  }

  #pragma(name: string): number {
    return Number(this.get<Record<string, number>>(`PRAGMA ${name}`)?.[name]);
  }

  #use<T>(sql: string, work: (statement: StatementSync) => T): T {
    try {
      let statement = this.#statements.get(sql);
      if (!statement) this.#statements.set(sql, (statement = this.#db.prepare(sql)));
      return work(statement);
    } catch (error) {
      noteDamage(this.#file, error);
      throw error;
    }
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
