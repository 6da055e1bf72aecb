import { PAGE_BYTES, type Pages, type PageStore } from './page-store';
import { pagesToLoad } from './read-ahead';

const BLANK = new Uint8Array(PAGE_BYTES);

/** The part of a range of bytes that lies in one page. */
interface Span {
  readonly number: number;
  readonly offset: number;
  readonly bytes: Uint8Array;
}

/**
 * The file as SQLite sees it. SQLite cannot wait for IndexedDB, so a read of a page that is not in
 * memory fails. The caller then has the page loaded, and tries again. Writes stay in memory until
 * `commit`, so an attempt that failed leaves nothing behind.
 */
export class PagedFile {
  readonly #loaded: Pages = new Map();
  readonly #changed: Pages = new Map();
  readonly #read: Pages = new Map();
  /** The size of a file that `adopt` brought, until it is stored. */
  #adoptedSize?: number;
  #changedSize?: number;
  #missing?: number;

  constructor(private readonly store: PageStore) {}

  get size(): number {
    return this.#changedSize ?? this.#committedSize;
  }

  /** Whether this attempt has asked for a page that is not in memory. */
  get missed(): boolean {
    return this.#missing !== undefined;
  }

  get #committedSize(): number {
    return this.#adoptedSize ?? this.store.size;
  }

  /** Starts an empty file from these bytes. They are stored with the first commit. */
  adopt(file: Uint8Array): void {
    for (const { number, bytes } of spansOf(file, 0)) {
      const page = BLANK.slice();
      page.set(bytes);
      this.#loaded.set(number, page);
    }
    this.#adoptedSize = file.length;
  }

  /** Starts an attempt, and forgets whatever the last one left uncommitted. */
  begin(): void {
    this.#changed.clear();
    this.#changedSize = this.#missing = undefined;
    this.#read.clear();
  }

  /** Fills `into`, or returns false if a page is missing. */
  read(into: Uint8Array, position: number): boolean {
    for (const { number, offset, bytes } of spansOf(into, position)) {
      const page = this.#page(number);
      if (!page) return false;
      bytes.set(page.subarray(offset, offset + bytes.length));
      this.#read.set(number, page);
    }
    return true;
  }

  /** Returns false if the write covers part of a page that is missing. */
  write(from: Uint8Array, position: number): boolean {
    for (const { number, offset, bytes } of spansOf(from, position)) {
      const page = (bytes.length === PAGE_BYTES ? BLANK : this.#page(number))?.slice();
      if (!page) return false;
      page.set(bytes, offset);
      this.#changed.set(number, page);
    }
    this.#changedSize = Math.max(this.size, position + from.length);
    return true;
  }

  truncate(size: number): void {
    this.#changedSize = size;
    for (const number of this.#changed.keys()) {
      if (number * PAGE_BYTES >= size) this.#changed.delete(number);
    }
  }

  /** Loads the missing page, and those likely to be needed next. `misses` counts the earlier attempts. */
  async loadMissing(misses: number): Promise<void> {
    if (this.#missing === undefined) return;
    const ranges = pagesToLoad(this.#missing, this.#read, misses).filter(
      ([first, last]) => first < last || !this.#loaded.has(first),
    );
    for (const [number, page] of await this.store.load(ranges)) this.#loaded.set(number, page);
    // A page that was never stored reads as zeros, like a hole in a file.
    if (!this.#loaded.has(this.#missing)) this.#loaded.set(this.#missing, BLANK);
  }

  /** Stores all that this attempt wrote, or nothing. */
  async commit(): Promise<void> {
    const adopted = this.#adoptedSize === undefined ? [] : this.#loaded;
    const pages = new Map([...adopted, ...this.#changed]);
    if (pages.size === 0) return;
    await this.store.save(pages, this.size);
    for (const [number, page] of this.#changed) this.#loaded.set(number, page);
    this.#adoptedSize = undefined;
  }

  #page(number: number): Uint8Array | undefined {
    const stored = number * PAGE_BYTES < this.#committedSize ? this.#loaded.get(number) : BLANK;
    const page = this.#changed.get(number) ?? stored;
    if (!page) this.#missing ??= number;
    return page;
  }
}

function* spansOf(bytes: Uint8Array, position: number): Generator<Span> {
  for (let done = 0; done < bytes.length;) {
    const offset = (position + done) % PAGE_BYTES;
    const part = bytes.subarray(done, done + PAGE_BYTES - offset);
    yield { number: Math.floor((position + done) / PAGE_BYTES), offset, bytes: part };
    done += part.length;
  }
}
