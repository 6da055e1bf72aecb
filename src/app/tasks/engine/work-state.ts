import type { Statement } from '../../storage/database';
import type { PendingTask } from '../../storage/pending';
import type { Outcome, Protocol } from '../../storage/records';
import type { Answer, StreamId } from '../../stream-host/journal-entry';

/** How a task ended. With `steeredInto`, another task's reply answers its message. */
export type Ending = Outcome | { readonly kind: 'completed'; readonly steeredInto?: string };

/** A pending task in memory. One that has an `ending` leaves with the next checkpoint. */
export type LiveTask<Row extends PendingTask = PendingTask> = Row & {
  readonly ending?: Ending;
  /** The revision of the ending, on a server that keeps conversations. */
  readonly endRev?: number;
};

/** Names one stream of one account's journal. */
export interface StreamRef {
  readonly protocol: Protocol;
  readonly serverId: string;
  readonly stream: StreamId;
}

/**
 * The state of a stream that carries a whole conversation, whichever device is talking. The engine
 * reads only what the server is still owed. The rest belongs to the protocol's adapter.
 */
export interface SharedStream extends StreamRef {
  readonly stop?: { readonly executionId?: string };
  readonly answers: readonly Answer[];
}

/** All unfinished work at one moment. */
export interface Work {
  /** By request id, in the order they were sent. */
  readonly tasks: ReadonlyMap<string, LiveTask>;
  /** By `streamKey`. */
  readonly streams: ReadonlyMap<string, SharedStream>;
}

/** What a fold asks the engine to do. */
export type Effect =
  /** Store the work now, together with these statements. */
  | { readonly kind: 'checkpoint'; readonly statements?: readonly Statement[] }
  /** Get from the server what this stream has missed. */
  | { readonly kind: 'repair'; readonly target: StreamRef }
  /** A connection has reopened, so any stream may have missed something. */
  | { readonly kind: 'recover' };

/** What a fold returns: the tasks and streams that it adds or replaces, and its effects. */
export interface Change {
  readonly tasks?: readonly LiveTask[];
  readonly streams?: readonly SharedStream[];
  readonly effects?: readonly Effect[];
}

export const CHECKPOINT: Effect = { kind: 'checkpoint' };

export function streamKey({ serverId, stream }: Omit<StreamRef, 'protocol'>): string {
  return `${serverId} ${stream}`;
}

/** A conversation's pending tasks, in the order that they run. */
export function tasksIn({ tasks }: Work, conversationId: string): LiveTask[] {
  return [...tasks.values()]
    .filter((task) => task.conversationId === conversationId)
    .sort((a, b) => a.ordinal - b.ordinal);
}

/** One change that does what all of these do. */
export function combined(...changes: readonly Change[]): Change {
  return {
    tasks: changes.flatMap(({ tasks = [] }) => tasks),
    streams: changes.flatMap(({ streams = [] }) => streams),
    effects: changes.flatMap(({ effects = [] }) => effects),
  };
}

/** The work in memory. It is ahead of the database by whatever the next checkpoint will store. */
export class WorkState implements Work {
  readonly tasks = new Map<string, LiveTask>();
  readonly streams = new Map<string, SharedStream>();

  put({ tasks = [], streams = [] }: Change): void {
    for (const task of tasks) this.tasks.set(task.requestId, task);
    for (const stream of streams) this.streams.set(streamKey(stream), stream);
  }

  remove(matches: (each: LiveTask | SharedStream) => boolean): void {
    for (const all of [this.tasks, this.streams]) {
      for (const [key, each] of all) if (matches(each)) all.delete(key);
    }
  }

  snapshot(): Work {
    return { tasks: new Map(this.tasks), streams: new Map(this.streams) };
  }
}
