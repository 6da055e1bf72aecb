import { isTerminal } from '../../src/protocol/task-events.ts';
import type { LoggedEvent } from '../store/events.ts';
import type { Store } from '../store/store.ts';
import type { StoredEvent, Task } from '../store/tasks.ts';

/** A longer run of text is sent in several events. */
const JOINED_CHARS = 256 * 1024;
/** An event of these types replaces the earlier ones about the same subject. */
const STATE_TYPES = new Set(['tool', 'plan', 'usage']);

/** Turns a task's log into what one reader is sent. */
export interface View {
  /** Takes the log's next event, and returns those that are now ready to send. */
  take(event: LoggedEvent): StoredEvent[];
  /** Returns what was held back for joining. It is called at the end of the log. */
  flush(): StoredEvent[];
}

/** Every event, with the tools' bodies. */
export function fullView({ events }: Store, task: Task): View {
  return { take: (event) => [events.inFullView(task, event)], flush: () => [] };
}

/**
 * Joins neighbouring text under the last id, and sends each tool and the plan at their first id, in
 * their latest state. So what has been sent always covers the log up to the last id sent, and a
 * reader can resume from there in either view.
 */
export class CompactView implements View {
  readonly #store: Store;
  readonly #task: Task;
  /** For each tool and the plan, the id of the event whose state was sent ahead of its place. */
  readonly #sentAhead = new Map<string, number>();
  #joined?: { id: number; type: string; text: string };

  constructor(store: Store, task: Task) {
    this.#store = store;
    this.#task = task;
  }

  take(event: LoggedEvent): StoredEvent[] {
    if (event.type === 'delta' || event.type === 'thinking') return this.#join(event);
    if (event.type === 'changes') return [...this.flush(), this.#settled(event)];
    const shown = STATE_TYPES.has(event.type) ? this.#latestState(event) : event;
    if (!shown) return [];
    return [...this.flush(), isTerminal(event.type) ? this.#withRevision(event) : shown];
  }

  flush(): StoredEvent[] {
    if (!this.#joined) return [];
    const { id, type, text } = this.#joined;
    this.#joined = undefined;
    return [{ id, type, data: JSON.stringify({ text }) }];
  }

  #join({ id, type, data }: StoredEvent): StoredEvent[] {
    const joins = this.#joined?.type === type && this.#joined.text.length < JOINED_CHARS;
    const ready = joins ? [] : this.flush();
    this.#joined = { id, type, text: (this.#joined?.text ?? '') + JSON.parse(data).text };
    return ready;
  }

  /** Undefined if the reader already has this state or a later one. */
  #latestState(event: LoggedEvent): StoredEvent | undefined {
    const key = `${event.type} ${event.subject}`;
    if (event.id <= (this.#sentAhead.get(key) ?? 0)) return undefined;
    const latest = this.#store.events.latest(this.#task, event.type, event.subject ?? '') ?? event;
    if (latest.id > event.id) this.#sentAhead.set(key, latest.id);
    return { ...event, data: latest.data };
  }

  /** A summary that was pending when its task ended may be known by now. A small change comes whole. */
  #settled(event: StoredEvent): StoredEvent {
    return { ...event, data: this.#store.changes.eventData(this.#task) ?? event.data };
  }

  #withRevision(ending: StoredEvent): StoredEvent {
    const { rev } = this.#store.tasks.reread(this.#task);
    return { ...ending, data: JSON.stringify({ ...JSON.parse(ending.data), rev }) };
  }
}
