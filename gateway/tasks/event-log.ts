import { isTerminal } from '../../src/protocol/task-events.ts';
import { EventEmitter } from 'node:events';
import type { FastifyBaseLogger } from 'fastify';
import type { LoggedEvent } from '../store/events.ts';
import type { Store } from '../store/store.ts';
import type { GatewayEvent, StoredEvent, Task } from '../store/tasks.ts';

const COMMIT_MS = 20;
const RETRY_MS = 1000;
/** A batch this large is committed without waiting, so that no commit takes long. */
const BATCH_CHARS = 512 * 1024;
/** What storing any event costs, counted as characters. */
const EVENT_CHARS = 500;

/** Stores events within a commit. */
export type Write = (task: Task, ...events: GatewayEvent[]) => void;

/**
 * Stores events, and only then publishes them. All tasks share one commit every 20 ms, so the
 * cost of a flush does not grow with the number of streams.
 */
export class EventLog extends EventEmitter<{ committed: [Task, readonly StoredEvent[]] }> {
  readonly #store: Store;
  readonly #logger: FastifyBaseLogger;
  readonly #followers = new EventEmitter().setMaxListeners(0);
  /** By the `seq` of an unfinished task, which spares a query for each in every commit. */
  readonly #lastIds = new Map<number, number>();
  readonly #openedAt = Date.now();
  #batch = new Map<number, { task: Task; events: GatewayEvent[] }>();
  #batchChars = 0;
  #timer?: NodeJS.Timeout;

  constructor(store: Store, logger: FastifyBaseLogger) {
    super();
    this.#store = store;
    this.#logger = logger;
  }

  /** Adds an event of about `chars` to the next commit. If that commit fails, the event waits for another. */
  append(task: Task, event: GatewayEvent, chars = 0): void {
    const waiting = this.#batch.get(task.seq);
    if (waiting) waiting.events.push(event);
    else this.#batch.set(task.seq, { task, events: [event] });
    this.#timer ??= setTimeout(() => this.flush(), COMMIT_MS);
    this.#batchChars += chars + EVENT_CHARS;
    if (this.#batchChars > BATCH_CHARS) this.flush();
  }

  /**
   * Commits the appended events now, in one transaction with `work` and the events that it writes.
   * If this throws, nothing was stored.
   */
  commit<T>(work: (write: Write) => T): T {
    const written: [Task, LoggedEvent[]][] = [];
    const write = (task: Task, events: GatewayEvent[]): void => {
      let id = this.#lastIds.get(task.seq) ?? this.#lastIdOf(task);
      const stored = events.map((event) => {
        this.#store.tasks.apply(task, event);
        return this.#store.events.append(task, ++id, event);
      });
      if (isTerminal(events.at(-1)?.type ?? '')) this.#lastIds.delete(task.seq);
      else this.#lastIds.set(task.seq, id);
      written.push([task, stored]);
    };
    let result: T;
    try {
      result = this.#store.db.transaction(() => {
        for (const { task, events } of this.#batch.values()) write(task, events);
        return work((task, ...events) => write(task, events));
      });
    } catch (error) {
      this.#lastIds.clear();
      throw error;
    }
    this.#batch = new Map();
    this.#batchChars = 0;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const [task, events] of written) {
      this.#followers.emit(task.id, events);
      this.emit('committed', task, events);
    }
    return result;
  }

  /** Commits the appended events, and tries again later if the disk refuses them. */
  flush(): void {
    try {
      this.commit(() => undefined);
    } catch (error) {
      this.#logger.error({ err: error }, 'Cannot store events; trying again');
      // Until the disk takes a commit again, only the timer tries.
      this.#batchChars = -Infinity;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.flush(), RETRY_MS);
    }
  }

  /** Passes a task's events to `follower` as they are committed. Returns a function to stop. */
  follow({ id }: Task, follower: (events: readonly LoggedEvent[]) => void): () => void {
    this.#followers.on(id, follower);
    return () => void this.#followers.off(id, follower);
  }

  close(): void {
    this.flush();
    clearTimeout(this.#timer);
  }

  /**
   * A task that was queued before this process may come from a backup, and may have run since that
   * was taken. Its ids go on from the clock, so that no cursor from such a run names one of them.
   */
  #lastIdOf(task: Task): number {
    const isInherited = task.status === 'queued' && task.createdAt < this.#openedAt;
    return Math.max(this.#store.events.lastId(task), isInherited ? this.#openedAt : 0);
  }
}
