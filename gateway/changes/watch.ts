import type { ChangeSummary, NoSnapshot } from '../../src/protocol/change-summary.ts';
import type { Task } from '../store/tasks.ts';
import { isWithoutGit, keyOf, reasonOf, record, type ChangesCore } from './recorder.ts';
import type { Snapshot } from './snapshots/snapshot.ts';

/** Follows one task's folder, from its first snapshot until its changes are stored. */
export class Watch {
  readonly task: Task;
  readonly folder: string;
  /** Another conversation has run in the folder meanwhile. */
  shared = false;
  /** Resolves once the first snapshot is taken, or cannot be. */
  readonly ready: Promise<void>;
  /** The agent has let go of the task. */
  finishing = false;
  readonly #done = Promise.withResolvers<undefined>();
  readonly #core: ChangesCore;
  #before?: Snapshot | NoSnapshot;
  #summary: ChangeSummary = { state: 'pending' };

  constructor(core: ChangesCore, task: Task, folder: string, first: Promise<Snapshot>) {
    this.#core = core;
    this.task = task;
    this.folder = folder;
    core.shadows.of(folder).users++;
    this.ready = this.#keep(first).catch((error: unknown) => {
      this.#before ??= reasonOf(core, error);
    });
  }

  /** Resolves when the changes are stored, or cannot be. */
  get done(): Promise<undefined> {
    return this.#done.promise;
  }

  /** A snapshot that is still being taken when the agent begins may hold some of its edits. */
  stopWaiting(): void {
    this.#before ??= 'slow';
  }

  /** The summary for the task's reply, if there is anything to say. */
  news(toolsMadeEdits: boolean): ChangeSummary | undefined {
    const summary = this.#summary;
    if (summary.state === 'ready' && summary.files === 0) return undefined;
    return this.#before && isWithoutGit(this.#before) && !toolsMadeEdits ? undefined : summary;
  }

  /** Stores the changes, if the task had started. */
  async finish(started: boolean): Promise<void> {
    if (this.finishing) return this.done;
    this.finishing = true;
    const { records, shadows, closed, logger } = this.#core;
    const { task, folder } = this;
    try {
      if (!started) this.stopWaiting();
      // A late snapshot is of no use, so it is not waited for.
      if (this.#before !== 'slow') await this.ready;
      if (!started) return await records.drop(keyOf(task));
      const before = this.#before ?? 'failed';
      this.#summary = await record(this.#core, { task, folder, before, shared: this.shared });
    } catch (error) {
      if (closed.aborted) return;
      logger.error({ err: error }, 'Cannot store what a task changed');
      this.#summary = { state: 'missing', reason: 'failed' };
      this.#core.store.changes.settle(task, this.#summary);
    } finally {
      shadows.of(folder).users--;
      this.#done.resolve(undefined);
    }
  }

  async #keep(first: Promise<Snapshot>): Promise<void> {
    const snapshot = await first;
    if (this.#before) return;
    this.#before = snapshot;
    await this.#core.records.keepSnapshot(keyOf(this.task), snapshot);
  }
}
