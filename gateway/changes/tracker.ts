import type { ChangeSummary } from '../../src/protocol/change-summary.ts';
import { HttpError } from '../errors.ts';
import { overlap } from '../files/paths.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import { Serial } from '../serial.ts';
import type { Task } from '../store/tasks.ts';
import { waitAtMost } from './patience.ts';
import type { ChangesCore } from './recorder.ts';
import { NoSnapshotError, type Snapshot } from './snapshots/snapshot.ts';
import { Watch } from './watch.ts';

/** How long a request waits for changes that are still being worked out. */
const PENDING_MS = 10_000;
const CLOSE_MS = 2000;

/** What the tracker needs of a task's run. */
export interface WatchedRun {
  readonly task: Task;
  readonly agent: { readonly editsFiles?: boolean };
  readonly signal: AbortSignal;
  /** Whether a tool has reported a diff. */
  readonly madeEdits: boolean;
  /** Commits all that the agent has said. */
  flush(): void;
  /** Asked for the summary as the task ends. */
  summarize?: () => ChangeSummary | undefined;
}

/** The steps of following one run. */
export interface Tracking {
  /** Waits for an undo that is under way in the folder, and briefly for the first snapshot. */
  ready(): Promise<void>;
  /** Called in the commit that marks the task as started. */
  start(): void;
  /** Called once the agent has let go. It waits briefly for the summary, and never rejects. */
  finish(): Promise<void>;
}

/** Knows which folders tasks are running in, and has each task's changes recorded. */
export class ChangeTracker {
  readonly #core: ChangesCore;
  readonly #watches = new Set<Watch>();
  /** The jobs that need a folder to themselves, such as an undo. */
  readonly #claims = new Map<Promise<unknown>, string>();
  readonly #sweeps = new Serial();

  constructor(core: ChangesCore) {
    this.#core = core;
  }

  /** Begins to follow a run. Its first snapshot is taken while the agent is being prepared. */
  track(run: WatchedRun, folder: string): Tracking {
    const { store, shadows } = this.#core;
    const { task, signal } = run;
    const { snapshotWaitMs, summaryWaitMs } = GATEWAY_LIMITS;
    const claims = [...this.#claims].filter(([, claimed]) => overlap(claimed, folder));
    const free = Promise.allSettled(claims.map(([job]) => job));
    const first = (): Promise<Snapshot> => free.then(() => shadows.of(folder).first());
    let watch = run.agent.editsFiles ? this.#watch(task, folder, first()) : undefined;
    let started = false;
    run.summarize = () => {
      if (started && watch) return watch.news(run.madeEdits);
      return run.madeEdits ? { state: 'pending' } : undefined;
    };
    return {
      ready: async () => {
        if (!watch) return;
        await free;
        await waitAtMost(snapshotWaitMs, watch.ready, signal);
        watch.stopWaiting();
      },
      start: () => {
        if (watch) store.changes.open(task, folder);
        started = true;
      },
      finish: async () => {
        try {
          const madeEdits = run.madeEdits && !this.#core.closed.aborted;
          if (madeEdits) run.flush();
          // An agent with no folder may still report diffs, as the demo does.
          if (madeEdits && !watch) {
            store.changes.open(task, folder);
            watch = this.#watch(task, folder, Promise.reject(new NoSnapshotError('no_repository')));
          }
          if (watch) await waitAtMost(summaryWaitMs, this.#finish(watch, started), signal);
        } catch (error) {
          this.#logFailure(error);
        }
      },
    };
  }

  /** Records the changes of the tasks that the previous process left unfinished. */
  resume(): void {
    const { store, records } = this.#core;
    for (const change of store.changes.pending()) {
      const task = store.tasks.reread({ seq: change.taskSeq });
      void this.#finish(this.#watch(task, change.folder, records.keptSnapshot(change)), true);
    }
  }

  /** Takes a folder's first snapshot ahead of its first task, since that one reads every file. */
  warm(folder: string): void {
    const shadow = this.#core.shadows.of(folder);
    if (shadow.isCold) shadow.first().catch(() => undefined);
  }

  /** Waits a while for the changes of those matching tasks that have ended. */
  async settled(matches: (watch: Watch) => boolean): Promise<void> {
    const { tasks } = this.#core.store;
    const ending = [...this.#watches].filter(
      (watch) => matches(watch) && tasks.reread(watch.task).endedAt !== null,
    );
    await waitAtMost(PENDING_MS, Promise.all(ending.map(({ done }) => done)));
  }

  isRunningIn(folder: string): boolean {
    return [...this.#watches].some((watch) => overlap(watch.folder, folder));
  }

  requireIdle(folder: string): void {
    if (!this.isRunningIn(folder)) return;
    const cause = 'A task is running in this folder. Stop it, or wait until it ends';
    throw new HttpError(409, 'folder_busy', cause);
  }

  /** Runs a job while no task runs in a folder. A task that comes meanwhile waits for it. */
  async claim<T>(folder: string, job: () => Promise<T>): Promise<T> {
    await this.settled((watch) => overlap(watch.folder, folder));
    this.requireIdle(folder);
    const running = job().finally(() => this.#claims.delete(running));
    this.#claims.set(running, folder);
    return running;
  }

  /** Drops what is older than `time`, what was deleted, and what does not fit. */
  sweep(time = 0): Promise<void> {
    const { store, records, shadows, closed } = this.#core;
    return this.#sweeps
      .run(async () => {
        closed.throwIfAborted();
        await records.dropDeleted();
        await records.expire(time);
        await shadows.sweep(store.changes.foldersSince(time));
      })
      .catch((error: unknown) => this.#logFailure(error));
  }

  /** Gives the jobs under way a moment to notice the shutdown. */
  async close(): Promise<void> {
    const jobs = [...this.#watches].map(({ done }) => done);
    const all = [...jobs, ...this.#claims.keys(), this.sweep()];
    await waitAtMost(CLOSE_MS, Promise.allSettled(all));
  }

  #watch(task: Task, folder: string, first: Promise<Snapshot>): Watch {
    const watch = new Watch(this.#core, task, folder, first);
    for (const other of this.#watches) {
      const isStranger = !this.#isWithin(task, other.task) && !this.#isWithin(other.task, task);
      if (!other.finishing && overlap(other.folder, folder) && isStranger) {
        other.shared = watch.shared = true;
      }
    }
    this.#watches.add(watch);
    void watch.done.then(() => this.#watches.delete(watch));
    return watch;
  }

  /** Whether a task is in another's conversation, or in that of one of its sub-agents. */
  #isWithin(task: Task, other: Task): boolean {
    const { conversations } = this.#core.store;
    let id = task.conversationId;
    while (id && id !== other.conversationId) id = conversations.byId(id)?.parentId ?? null;
    return !!id;
  }

  async #finish(watch: Watch, started: boolean): Promise<void> {
    const { store, shadows, closed } = this.#core;
    try {
      await watch.finish(started);
      const isLarge =
        shadows.of(watch.folder).grownBytes > GATEWAY_LIMITS.shadowGrowthBytes ||
        (!closed.aborted && store.changes.bytes() > GATEWAY_LIMITS.recordBytes);
      if (isLarge) void this.sweep();
    } catch (error) {
      this.#logFailure(error);
    }
  }

  #logFailure(error: unknown): void {
    const { logger, closed } = this.#core;
    if (!closed.aborted) logger.error({ err: error }, 'Cannot keep track of changes');
  }
}
