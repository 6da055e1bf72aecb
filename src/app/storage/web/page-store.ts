import { promisifyRequest } from 'idb-keyval';

export const PAGE_BYTES = 4096;

export type Pages = Map<number, Uint8Array>;
export type PageRange = readonly [first: number, last: number];

/** The record that describes the file. Every other record is a page, under its number. */
interface Head {
  readonly size: number;
  /** Counts the saves, so that a change made by anyone else is noticed. */
  readonly revision: number;
}

const STORE = 'pages';
const HEAD = 'head';
const EMPTY: Head = { size: 0, revision: 0 };

/** Keeps a file in IndexedDB, one record for each page. */
export class PageStore {
  #connection?: IDBDatabase;
  #head = EMPTY;

  private constructor(private readonly name: string) {}

  static async open(name: string): Promise<PageStore> {
    const store = new PageStore(name);
    store.#head = await readHead(await store.#begin('readonly'));
    return store;
  }

  get size(): number {
    return this.#head.size;
  }

  async load(ranges: readonly PageRange[]): Promise<Pages> {
    const store = await this.#begin('readonly');
    const [loaded] = await Promise.all([
      Promise.all(ranges.map((range) => readRange(store, range))),
      this.#assertUnchanged(store),
    ]);
    return new Map(loaded.flat());
  }

  /** Stores the pages and the file's new size in one transaction, which is flushed to disk. */
  async save(pages: Pages, size: number): Promise<void> {
    const head: Head = { size, revision: this.#head.revision + 1 };
    const store = await this.#begin('readwrite');
    await this.#assertUnchanged(store);
    const { transaction } = store;
    try {
      for (const [number, page] of pages) store.put(page, number);
      if (size < this.size) store.delete(IDBKeyRange.bound(Math.ceil(size / PAGE_BYTES), Infinity));
      store.put(head, HEAD);
    } catch (error) {
      // Otherwise the pages that were put before the failure would be committed.
      transaction.abort();
      throw error;
    }
    await new Promise((committed, failed) => {
      transaction.oncomplete = committed;
      transaction.onabort = () => failed(transaction.error ?? new Error('The save was aborted'));
    });
    this.#head = head;
  }

  /** Pages of two different files must never be mixed, as they would be after the site's data is cleared. */
  async #assertUnchanged(store: IDBObjectStore): Promise<void> {
    const { revision } = await readHead(store);
    if (revision !== this.#head.revision) throw new Error('The stored database has been replaced');
  }

  async #begin(mode: IDBTransactionMode): Promise<IDBObjectStore> {
    this.#connection ??= await this.#connect();
    return this.#connection.transaction(STORE, mode, { durability: 'strict' }).objectStore(STORE);
  }

  async #connect(): Promise<IDBDatabase> {
    const request = indexedDB.open(this.name, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    const connection = await promisifyRequest(request);
    // A browser may close the connection of a page in the background. The next call opens another.
    connection.onclose = connection.onversionchange = () => {
      connection.close();
      this.#connection = undefined;
    };
    return connection;
  }
}

async function readHead(store: IDBObjectStore): Promise<Head> {
  return (await promisifyRequest<Head | undefined>(store.get(HEAD))) ?? EMPTY;
}

async function readRange(store: IDBObjectStore, range: PageRange): Promise<[number, Uint8Array][]> {
  const keys = IDBKeyRange.bound(...range);
  const [numbers, pages] = await Promise.all([
    promisifyRequest(store.getAllKeys(keys)),
    promisifyRequest<Uint8Array[]>(store.getAll(keys)),
  ]);
  return pages.map((page, at) => [Number(numbers[at]), page]);
}
