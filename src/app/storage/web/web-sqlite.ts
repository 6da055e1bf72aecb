import type { BoundSql, Row, Sqlite } from '../sqlite';
import { loadEngine, type Connect, type Connection } from './connection';
import { deleteOldCopy, readOldCopy } from './old-copy';
import { PAGE_BYTES, PageStore } from './page-store';
import { PagedFile } from './paged-file';

/** `PagedFile` holds the pages, so SQLite's own cache is small. */
const SETTINGS = `
  PRAGMA page_size = ${PAGE_BYTES}; PRAGMA journal_mode = MEMORY; PRAGMA temp_store = MEMORY;
  PRAGMA secure_delete = ON; PRAGMA cache_size = 256`;

let engine: Promise<Connect> | undefined;

/** Loads SQLite's WebAssembly build, once for the page. */
export async function loadWebSqlite(): Promise<Sqlite> {
  return new WebSqlite(await (engine ??= loadEngine()));
}

/** SQLite in the page, on a file in IndexedDB of which only the pages in use are read and written. */
class WebSqlite implements Sqlite {
  #file!: PagedFile;
  #connection?: Connection;
  #hasOldCopy = false;

  constructor(private readonly connect: Connect) {}

  async open(name: string): Promise<void> {
    const store = await PageStore.open(`${name}-database`);
    this.#file = new PagedFile(store);
    // The last page may have died between storing the old copy's pages and deleting it.
    if (store.size > 0) return void deleteOldCopy();
    const oldCopy = await readOldCopy(name);
    if (oldCopy) this.#file.adopt(oldCopy);
    this.#hasOldCopy = true;
  }

  query({ statement, values }: BoundSql): Promise<Row[]> {
    return this.#run((db) => db.run(statement, values));
  }

  async transact(set: BoundSql[]): Promise<void> {
    try {
      await this.#run((db) => {
        db.run('BEGIN');
        for (const { statement, values } of set) db.run(statement, values);
        db.run('COMMIT');
      });
      await this.#file.commit();
    } catch (error) {
      // Closing rolls back. SQLite may also believe that it has committed, and must read afresh.
      this.#disconnect();
      throw error;
    }
    if (this.#hasOldCopy) await deleteOldCopy();
    this.#hasOldCopy = false;
  }

  /** Repeats `work` until every page that it needs is in memory. */
  async #run<T>(work: (db: Connection) => T): Promise<T> {
    for (let misses = 0; ; misses++) {
      this.#file.begin();
      try {
        const result = work(this.#connected());
        // SQLite carries on after some failed reads, so a result counts only if there was none.
        if (!this.#file.missed) return result;
      } catch (error) {
        if (!this.#file.missed) throw error;
      }
      this.#disconnect();
      await this.#file.loadMissing(misses);
    }
  }

  #connected(): Connection {
    if (this.#connection) return this.#connection;
    const connection = this.connect(this.#file);
    try {
      connection.run(SETTINGS);
      return (this.#connection = connection);
    } catch (error) {
      connection.close();
      throw error;
    }
  }

  #disconnect(): void {
    this.#connection?.close();
    this.#connection = undefined;
  }
}
