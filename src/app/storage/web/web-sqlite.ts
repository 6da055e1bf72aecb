import initSqlite, { type Database, type Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import wasmUrl from '@sqlite.org/sqlite-wasm/sqlite3.wasm' with { loader: 'file' };
import type { BoundSql, Row, Sqlite } from '../sqlite';
import { deleteOldCopy, readOldCopy } from './old-copy';
import { PAGE_BYTES, PageStore } from './page-store';
import { PagedFile } from './paged-file';
import { installPagedVfs, type Connect } from './paged-vfs';

/** `PagedFile` holds the pages, so SQLite's own cache is small. */
const SETTINGS = `
  PRAGMA page_size = ${PAGE_BYTES}; PRAGMA journal_mode = MEMORY; PRAGMA temp_store = MEMORY;
  PRAGMA secure_delete = ON; PRAGMA cache_size = 256`;

let engine: Promise<Connect> | undefined;

/** Loads SQLite's WebAssembly build, once for the page. */
export async function loadWebSqlite(): Promise<Sqlite> {
  return new WebSqlite(await (engine ??= loadEngine()));
}

async function loadEngine(): Promise<Connect> {
  // The build's own stores need a worker and HTTPS, or hold only 5 MB.
  const vfs = { kvvfs: true, opfs: true, 'opfs-vfs': true, 'opfs-sahpool': true, 'opfs-wl': true };
  Object.assign(globalThis, { sqlite3ApiConfig: { disable: { vfs } } });
  const init: (options: { locateFile(): string }) => Promise<Sqlite3Static> = initSqlite;
  return installPagedVfs(await init({ locateFile: () => wasmUrl }));
}

/** SQLite in the page, on a file in IndexedDB of which only the pages in use are read and written. */
class WebSqlite implements Sqlite {
  #file!: PagedFile;
  #connection?: Database;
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
    return this.#run((db) =>
      db.selectObjects(statement, bound(values)).map((row) => ({ ...row }) as Row),
    );
  }

  async transact(set: BoundSql[]): Promise<void> {
    try {
      await this.#run((db) =>
        db.transaction(() => {
          for (const { statement, values } of set) db.exec(statement, { bind: bound(values) });
        }),
      );
      await this.#file.commit();
    } catch (error) {
      // SQLite may believe that it has committed, so it must read the file afresh.
      this.#disconnect();
      throw error;
    }
    if (this.#hasOldCopy) await deleteOldCopy();
    this.#hasOldCopy = false;
  }

  /** Repeats `work` until every page that it needs is in memory. */
  async #run<T>(work: (db: Database) => T): Promise<T> {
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

  #connected(): Database {
    if (this.#connection) return this.#connection;
    const connection = this.connect(this.#file);
    try {
      return (this.#connection = connection.exec(SETTINGS));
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

/** The package refuses to bind even an empty list to a statement that has no parameters. */
const bound = (values: BoundSql['values']): BoundSql['values'] | undefined =>
  values.length ? values : undefined;
