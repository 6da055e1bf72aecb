import { PAGE_BYTES, type Pages, type PageStore } from './page-store';

/** The fewest pages that are loaded together. */
const MIN_LOAD = 16;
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
  /** The size of a file that `adopt` brought, until it is stored. */
  #adoptedSize?: number;
  #changedSize?: number;
  #missing?: number;
  #reads = 0;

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
    this.#reads = 0;
  }

  /** Fills `into`, or returns false if a page is missing. */
  read(into: Uint8Array, position: number): boolean {
    for (const { number, offset, bytes } of spansOf(into, position)) {
      const page = this.#page(number);
      if (!page) return false;
      bytes.set(page.subarray(offset, offset + bytes.length));
      this.#reads++;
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

  /**
   * Loads the missing page and its neighbours: at least as many as the attempt had read. A scan thus
   * gets twice as far each time, and repeating it costs no more than the loading does.
   */
  async loadMissing(): Promise<void> {
    if (this.#missing === undefined) return;
    const count = 2 ** Math.ceil(Math.log2(Math.max(MIN_LOAD, this.#reads)));
    const first = this.#missing - (this.#missing % count);
    const end = Math.min(first + count, Math.ceil(this.store.size / PAGE_BYTES));
    const pages = await this.store.load(first, end - 1);
    for (let number = first; number < end; number++) {
      this.#loaded.set(number, pages.get(number) ?? BLANK);
    }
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
