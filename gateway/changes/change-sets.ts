import { hash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { ChangeSummary, NoSnapshot } from '../../src/protocol/change-summary.ts';
import { makeRepository } from '../git/git.ts';
import { Serial } from '../serial.ts';
import type { TaskChange } from '../store/task-changes.ts';
import type { Task } from '../store/tasks.ts';
import type { StoredUndo } from '../store/undos.ts';
import { isSameState, type FileChange } from './file-change.ts';
import { NO_LINES, type ChangesCore } from './recorder.ts';
import { ChangeRecord } from './records/change-record.ts';
import { writeGitRecord } from './records/git-record.ts';
import { writeToolRecord } from './records/tool-record.ts';
import type { ChangeTracker } from './tracker.ts';
import { stepsOf } from './undo/plan.ts';

/** The changes of a task or of a conversation. There is no record if no file is known to have changed. */
export interface ChangeSet {
  readonly summary: ChangeSummary;
  readonly version: string;
  readonly record?: ChangeRecord;
}

const NOTHING: ChangeSummary = { state: 'ready', source: 'tools', ...NO_LINES };
const EXPIRED: ChangeSummary = { state: 'missing', reason: 'expired' };

/** Finds a task's changes, and combines a conversation's. */
export class ChangeSets {
  readonly #core: ChangesCore;
  readonly #tracker: ChangeTracker;
  readonly #combining = new Serial();

  constructor(core: ChangesCore, tracker: ChangeTracker) {
    this.#core = core;
    this.#tracker = tracker;
  }

  async ofTask(task: Task): Promise<ChangeSet> {
    await this.#tracker.settled((watch) => watch.task.seq === task.seq);
    const change = this.#core.store.changes.of(task);
    const version = task.id;
    if (!change) return { version, summary: task.endedAt ? NOTHING : { state: 'pending' } };
    if (!hasFiles(change)) return { version, summary: change.summary };
    const record = await this.recordOf(change);
    return { version, record, summary: record ? change.summary : EXPIRED };
  }

  /** Edits that were made between its tasks count only in files that those tasks changed too. */
  async ofConversation(id: number): Promise<ChangeSet> {
    const { store, records } = this.#core;
    await this.#tracker.settled(({ task }) => task.conversationId === id);
    const all = store.changes.inConversation(id);
    // A conversation leaves its worktree when that is removed, and the worktree's changes with it.
    const changes = all.filter(({ folder }) => folder === all.at(-1)?.folder);
    const undos = store.undos.inConversation(id);
    const kept = changes.filter((change) => hasFiles(change) && !change.expired);
    const fromGit = kept.filter(isFromGit);
    const used = fromGit.length > 0 ? fromGit : kept;
    const ids = [used.map(({ taskSeq }) => taskSeq), undos.map(({ seq }) => seq)];
    const version = hash('sha256', JSON.stringify(ids)).slice(0, 16);
    const reason = changes.map(gapIn).findLast(Boolean);
    if (used.length === 0) return { version, summary: emptySummary(changes, reason) };

    const folder = records.wholeFolderOf(id, version);
    const record = await this.#combining.run(async () => {
      const known = await ChangeRecord.read(folder);
      if (known) return known;
      await records.dropWhole(id);
      if (fromGit.length > 0) return this.#combine(folder, fromGit, undos);
      const tasks = used.map(({ taskSeq }) => store.tasks.reread({ seq: taskSeq }));
      return writeToolRecord(folder, store.events, tasks, used[0]?.folder ?? '');
    });
    const source = fromGit.length > 0 ? 'git' : 'tools';
    const shared = used.some(({ summary }) => summary.state === 'ready' && summary.shared);
    const totals = record?.totals ?? NO_LINES;
    const summary = {
      state: 'ready',
      source,
      ...totals,
      reason,
      shared: shared || undefined,
    } as const;
    return { version, record, summary };
  }

  async recordOf(change: TaskChange): Promise<ChangeRecord | undefined> {
    return change.expired ? undefined : ChangeRecord.read(this.#core.records.folderOf(change));
  }

  async #combine(
    folder: string,
    changes: readonly TaskChange[],
    undos: readonly StoredUndo[],
  ): Promise<ChangeRecord> {
    const history: { at: number; steps: readonly FileChange[] }[] = [];
    const borrowed: string[] = [];
    for (const change of changes) {
      const record = await this.recordOf(change);
      if (!record) continue;
      borrowed.push(`../${relative(folder, record.folder)}/objects\n`);
      history.push({ at: change.createdAt, steps: record.files.flatMap((file) => file.changes) });
      for (const { undo } of undos.filter(({ taskSeq }) => taskSeq === change.taskSeq)) {
        history.push({ at: undo.created_at, steps: stepsOf(record, undo).flat() });
      }
    }
    const net = new Map<string, FileChange>();
    for (const step of history.sort((a, b) => a.at - b.at).flatMap(({ steps }) => steps)) {
      net.set(step.path, { ...step, before: (net.get(step.path) ?? step).before });
    }
    await makeRepository(folder);
    await writeFile(join(folder, 'objects/info/alternates'), borrowed.join(''));
    const left = [...net.values()].filter(({ before, after }) => !isSameState(before, after));
    return writeGitRecord(folder, left, this.#core.closed);
  }
}

export function isFromGit({ summary }: TaskChange): boolean {
  return summary.state === 'ready' && summary.source === 'git';
}

function hasFiles({ summary }: TaskChange): boolean {
  return summary.state === 'ready' && summary.files > 0;
}

/** Why git cannot tell what this task changed, if it cannot. */
function gapIn(change: TaskChange): NoSnapshot | undefined {
  if (change.expired && hasFiles(change)) return 'expired';
  return change.summary.state === 'pending' ? undefined : change.summary.reason;
}

function emptySummary(changes: readonly TaskChange[], reason?: NoSnapshot): ChangeSummary {
  if (reason === 'no_repository' || reason === 'no_git') {
    return { state: 'ready', source: 'tools', reason, ...NO_LINES };
  }
  if (reason) return { state: 'missing', reason };
  return changes.length > 0 ? { state: 'ready', source: 'git', ...NO_LINES } : NOTHING;
}
