import { v4 as uuid } from 'uuid';
import type {
  JournalEntry,
  JournalPage,
  JournalRecord,
  Position,
  StreamId,
} from '../journal-entry';

const PAGE_ENTRIES = 200;
const PAGE_CHARS = 256 * 1024;

/** A browser's journal is memory only: it dies with the page, and the server still has the rest. */
export class Journal {
  readonly #epoch = uuid();
  readonly #onAppend: () => void;
  #entries: JournalEntry[] = [];
  /** The sequence number before the first of `#entries`. */
  #watermark = 0;
  #waiting: { seq: number; resolve: () => void }[] = [];

  constructor(onAppend: () => void) {
    this.#onAppend = onAppend;
  }

  get head(): Position | undefined {
    return this.#entries.length ? this.#position(this.#entries.length) : undefined;
  }

  append(stream: StreamId, record: JournalRecord): void {
    this.#entries.push({ stream, ...record });
    this.#onAppend();
  }

  /** Whether an unacknowledged entry matches. */
  holds(test: (entry: JournalEntry) => boolean): boolean {
    return this.#entries.some(test);
  }

  /** Resolves once all that was appended is durable, which here means in the app's database. */
  whenDurable(): Promise<void> {
    const seq = this.head?.seq;
    return new Promise((resolve) => (seq ? this.#waiting.push({ seq, resolve }) : resolve()));
  }

  read(after?: Position, through?: Position): JournalPage {
    const start = this.#indexAfter(after) ?? 0;
    const limit = Math.min(this.#indexAfter(through) ?? this.#entries.length, start + PAGE_ENTRIES);
    const entries: JournalEntry[] = [];
    let chars = 0;
    for (const entry of this.#entries.slice(start, limit)) {
      entries.push(entry);
      if (entry.kind === 'event' && (chars += entry.data.length) >= PAGE_CHARS) break;
    }
    const end = start + entries.length;
    return {
      entries,
      last: entries.length ? this.#position(end) : undefined,
      more: end < this.#entries.length,
    };
  }

  acknowledge(through: Position): void {
    const count = this.#indexAfter(through) ?? 0;
    this.#entries = this.#entries.slice(count);
    this.#watermark += count;
    for (const { seq, resolve } of this.#waiting) if (seq <= this.#watermark) resolve();
    this.#waiting = this.#waiting.filter(({ seq }) => seq > this.#watermark);
  }

  #position(count: number): Position {
    return { epoch: this.#epoch, seq: this.#watermark + count };
  }

  #indexAfter(position?: Position): number | undefined {
    if (position?.epoch !== this.#epoch) return undefined;
    return Math.min(Math.max(position.seq - this.#watermark, 0), this.#entries.length);
  }
}
