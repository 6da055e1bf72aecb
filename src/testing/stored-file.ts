import { createStore, get, promisifyRequest, set } from 'idb-keyval';
import { PAGE_BYTES, PageStore } from '../app/storage/web/page-store';
import { PagedFile } from '../app/storage/web/paged-file';

/** A database as the browser has it on disk, behind the app's back. */
export class StoredFile {
  constructor(private readonly name: string) {}

  static async fixture(name: string) {
    return new Uint8Array(await (await fetch(`formats/${name}`)).arrayBuffer());
  }

  async read() {
    const store = await PageStore.open(`${this.name}-database`);
    const file = new Uint8Array(Math.ceil(store.size / PAGE_BYTES) * PAGE_BYTES);
    for (const [number, page] of await store.load([[0, Infinity]]))
      file.set(page, number * PAGE_BYTES);
    return file.slice(0, store.size);
  }

  async replace(bytes: Uint8Array) {
    await this.#clear();
    const file = new PagedFile(await PageStore.open(`${this.name}-database`));
    file.adopt(bytes);
    await file.commit();
  }

  /** Leaves the storage as the first release did: this file whole, and no pages. */
  async leaveOldCopy(bytes: Uint8Array) {
    await this.#clear();
    await promisifyRequest(indexedDB.deleteDatabase('jeepSqliteStore'));
    await this.#withOldStore((store) => set(`${this.name}SQLite.db`, bytes, store));
  }

  async oldCopy() {
    if (!(await indexedDB.databases()).some(({ name }) => name === 'jeepSqliteStore')) return;
    return this.#withOldStore((store) => get(`${this.name}SQLite.db`, store));
  }

  #clear() {
    return promisifyRequest(indexedDB.deleteDatabase(`${this.name}-database`));
  }

  async #withOldStore<T>(use: (store: ReturnType<typeof createStore>) => Promise<T>) {
    const store = createStore('jeepSqliteStore', 'databases');
    const result = await use(store);
    await store('readonly', ({ transaction }) => transaction.db.close());
    return result;
  }
}
