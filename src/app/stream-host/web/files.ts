import { createStore, del, entries, get, set } from 'idb-keyval';

const DAY_MS = 86_400_000;

/** Where attachments rest. */
export interface Files {
  write(id: string, offset: number, bytes: Uint8Array<ArrayBuffer>, last: boolean): Promise<void>;
  read(id: string): Promise<Blob | undefined>;
  /** Deletes those older than a day that are not listed. */
  prune(keep: readonly string[]): Promise<void>;
}

interface StoredFile {
  readonly blob: Blob;
  readonly savedAt: number;
}

/**
 * Keeps attachments as blobs in their own IndexedDB store, so that an upload can be read straight
 * from disk.
 */
export class IndexedDbFiles implements Files {
  readonly #store = createStore('holdfast-attachments', 'files');
  readonly #unfinished = new Map<string, Blob>();

  async write(
    id: string,
    offset: number,
    bytes: Uint8Array<ArrayBuffer>,
    last: boolean,
  ): Promise<void> {
    const blob = new Blob([this.#unfinished.get(id)?.slice(0, offset) ?? '', bytes]);
    if (!last) return void this.#unfinished.set(id, blob);
    this.#unfinished.delete(id);
    await set(id, { blob, savedAt: Date.now() } satisfies StoredFile, this.#store);
  }

  async read(id: string): Promise<Blob | undefined> {
    return (await get<StoredFile>(id, this.#store))?.blob;
  }

  async prune(keep: readonly string[]): Promise<void> {
    for (const [id, { savedAt }] of await entries<string, StoredFile>(this.#store)) {
      if (!keep.includes(id) && savedAt < Date.now() - DAY_MS) await del(id, this.#store);
    }
  }
}
