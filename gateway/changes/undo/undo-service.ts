import { hash } from 'node:crypto';
import type { Undo, UndoPlan, UndoTarget } from '../../../src/protocol/changes-api.ts';
import { missingFolderMessage, realFolder } from '../../agents/folders.ts';
import { HttpError } from '../../errors.ts';
import { Serial } from '../../serial.ts';
import type { Conversation } from '../../store/conversations.ts';
import type { Task } from '../../store/tasks.ts';
import type { StoredUndo } from '../../store/undos.ts';
import { noSnapshot, notAmongChanges } from '../change-pages.ts';
import { isFromGit, type ChangeSets } from '../change-sets.ts';
import type { ChangesCore } from '../recorder.ts';
import type { ChangeRecord } from '../records/change-record.ts';
import type { ChangeTracker } from '../tracker.ts';
import { applySteps } from './apply.ts';
import { groupsOf, planOf, stepsOf, type Group } from './plan.ts';
import { WorkingFiles } from './working-files.ts';

/** A task's changes, and the folder that they were made in. */
interface Subject {
  readonly folder: string;
  readonly record: ChangeRecord;
}

interface Wanted extends Subject {
  readonly task: Task;
  readonly redo: boolean;
  readonly groups: readonly Group[];
}

/** Previews and carries out undos. Each is stored before it touches a file, and so happens once. */
export class UndoService {
  readonly #core: ChangesCore;
  readonly #tracker: ChangeTracker;
  readonly #sets: ChangeSets;
  readonly #serial = new Serial();

  constructor(core: ChangesCore, tracker: ChangeTracker, sets: ChangeSets) {
    this.#core = core;
    this.#tracker = tracker;
    this.#sets = sets;
  }

  async preview(conversation: Conversation, target: UndoTarget): Promise<UndoPlan> {
    const { folder, groups } = await this.#resolve(conversation, target);
    return this.#tracker.claim(folder, () => planOf(new WorkingFiles(folder), groups));
  }

  undo(conversation: Conversation, requestId: string, target: UndoTarget): Promise<Undo> {
    const { undos } = this.#core.store;
    const undoId = 'undo_id' in target ? target.undo_id : undefined;
    const asked = ['task_id' in target && target.task_id, undoId, target.path];
    const fingerprint = hash('sha256', JSON.stringify(asked));
    return this.#serial.run(async () => {
      const known = undos.byRequest(conversation.id, requestId);
      if (known && known.fingerprint !== fingerprint) {
        throw new HttpError(409, 'request_conflict', 'This request id belongs to another undo');
      }
      if (known?.done) return known.undo;
      if (known) {
        const subject = await this.#subjectOf(known.taskSeq);
        return this.#tracker.claim(subject.folder, () => this.#carryOut(known, subject));
      }

      const wanted = await this.#resolve(conversation, target);
      const { task, folder, groups, redo } = wanted;
      return this.#tracker.claim(folder, async () => {
        const plan = await planOf(new WorkingFiles(folder), groups);
        const ids = { request_id: requestId, task_id: task.id, undo_id: undoId };
        const undo = { ...ids, ...plan, redo, created_at: Date.now() };
        return this.#carryOut(undos.begin(conversation, task.seq, fingerprint, undo), wanted);
      });
    });
  }

  /** Finishes the undos that the previous process left half done, before any task can start. */
  async resume(): Promise<void> {
    for (const stored of this.#core.store.undos.unfinished()) {
      try {
        await this.#carryOut(stored, await this.#subjectOf(stored.taskSeq));
      } catch (error) {
        this.#core.logger.error({ err: error }, 'Cannot finish an undo');
      }
    }
  }

  async #carryOut(stored: StoredUndo, { folder, record }: Subject): Promise<Undo> {
    const { store, closed } = this.#core;
    const planned = stored.undo;
    const steps = stepsOf(record, planned);
    const refused = await applySteps(new WorkingFiles(folder), record, steps, closed);
    closed.throwIfAborted();
    const left = new Set(refused.map(({ path }) => path));
    const undo = {
      ...planned,
      files: planned.files.filter(({ path }) => !left.has(path)),
      refused: [...planned.refused, ...refused],
    };
    store.undos.finish(stored, store.tasks.reread({ seq: stored.taskSeq }).user, undo);
    return undo;
  }

  async #resolve({ id, user }: Conversation, target: UndoTarget): Promise<Wanted> {
    const { tasks, undos } = this.#core.store;
    const earlier = 'undo_id' in target ? undos.byRequest(id, target.undo_id) : undefined;
    const taskId = 'task_id' in target ? target.task_id : earlier?.undo.task_id;
    if (!taskId) throw new HttpError(404, 'unknown_undo', 'The server does not know this undo');
    const task = tasks.byId(user, taskId);
    if (task?.conversationId !== id) {
      throw new HttpError(404, 'unknown_task', 'This conversation has no such task');
    }
    await this.#tracker.settled((watch) => watch.task.seq === task.seq);
    const subject = await this.#subjectOf(task.seq);
    const redo = earlier ? !earlier.undo.redo : false;
    const all = earlier
      ? stepsOf(subject.record, { files: earlier.undo.files, redo })
      : groupsOf(subject.record, false);
    if (target.path === undefined) return { ...subject, task, redo, groups: all };
    const groups = all.filter((group) => group.some(({ path }) => path === target.path));
    if (groups.length === 0) throw notAmongChanges();
    return { ...subject, task, redo, groups };
  }

  async #subjectOf(seq: number): Promise<Subject> {
    const change = this.#core.store.changes.of({ seq });
    if (change?.summary.state === 'pending') this.#tracker.requireIdle(change.folder);
    const record = change && isFromGit(change) && (await this.#sets.recordOf(change));
    if (!change || !record) throw noSnapshot();
    const { folder } = change;
    if (realFolder(folder) !== folder)
      throw new HttpError(404, 'no_folder', missingFolderMessage(folder));
    return { folder, record };
  }
}
