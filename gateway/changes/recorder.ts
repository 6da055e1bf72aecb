import type { FastifyBaseLogger } from 'fastify';
import type { ChangeSummary, NoSnapshot } from '../../src/protocol/change-summary.ts';
import { messageOf } from '../errors.ts';
import { sizeOfFolder } from '../files/folder-size.ts';
import type { Store } from '../store/store.ts';
import type { Task } from '../store/tasks.ts';
import { filesForEvent } from './change-pages.ts';
import { ChangeRecord } from './records/change-record.ts';
import { writeGitRecord } from './records/git-record.ts';
import type { RecordKey, RecordStore } from './records/record-store.ts';
import { writeToolRecord } from './records/tool-record.ts';
import type { Shadows } from './snapshots/shadows.ts';
import { NoSnapshotError, type Snapshot } from './snapshots/snapshot.ts';

/** What the parts that deal with changes share. */
export interface ChangesCore {
  readonly store: Store;
  readonly shadows: Shadows;
  readonly records: RecordStore;
  readonly logger: FastifyBaseLogger;
  readonly closed: AbortSignal;
}

/** A task that has ended, with its first snapshot or the reason why it has none. */
export interface EndedTask {
  readonly task: Task;
  readonly folder: string;
  readonly before: Snapshot | NoSnapshot;
  readonly shared: boolean;
}

export const NO_LINES = { files: 0, added: 0, removed: 0 } as const;

export function keyOf({ conversationId, seq }: Task): RecordKey {
  return { conversationId: conversationId ?? 0, taskSeq: seq };
}

/** Whether a snapshot was never to be had, so that its absence is no news. */
export function isWithoutGit(reason: Snapshot | NoSnapshot): boolean {
  return reason === 'no_repository' || reason === 'no_git';
}

/** The reason to give the user for a failure. An unforeseen one is logged. */
export function reasonOf({ logger, closed }: ChangesCore, error: unknown): NoSnapshot {
  if (error instanceof NoSnapshotError) return error.reason;
  if (!closed.aborted) logger.warn({ cause: messageOf(error) }, 'Cannot take a snapshot');
  return 'failed';
}

/** Works out what a task changed, and stores it. After a shutdown it is left for the next start. */
export async function record(core: ChangesCore, ended: EndedTask): Promise<ChangeSummary> {
  const { store, records, closed } = core;
  const { task, before } = ended;
  const found =
    typeof before === 'string'
      ? before
      : await fromGit(core, ended, before).catch((error: unknown) => reasonOf(core, error));
  closed.throwIfAborted();
  const summary = typeof found === 'string' ? await fromTools(core, ended, found) : found;
  const key = keyOf(task);
  const hasFiles = summary.state === 'ready' && summary.files > 0;
  const bytes = hasFiles ? await sizeOfFolder(records.folderOf(key)) : 0;
  const files = hasFiles
    ? await filesForEvent(await ChangeRecord.read(records.folderOf(key)))
    : undefined;
  closed.throwIfAborted();
  store.changes.settle(task, summary, bytes, files);
  const isKept = hasFiles && store.conversations.byId(key.conversationId);
  await (isKept ? records.dropSnapshot(key) : records.drop(key));
  return summary;
}

async function fromGit(
  { shadows, records, closed }: ChangesCore,
  { task, folder, shared }: EndedTask,
  before: Snapshot,
): Promise<ChangeSummary> {
  const destination = records.folderOf(keyOf(task));
  const changes = await shadows.of(folder).changesSince(before, destination);
  if (changes.length === 0) return { state: 'ready', source: 'git', ...NO_LINES };
  const { totals } = await writeGitRecord(destination, changes, closed);
  return { state: 'ready', source: 'git', ...totals, ...(shared && { shared }) };
}

async function fromTools(
  { store, records }: ChangesCore,
  { task, folder }: EndedTask,
  reason: NoSnapshot,
): Promise<ChangeSummary> {
  const written = await writeToolRecord(
    records.folderOf(keyOf(task)),
    store.events,
    [task],
    folder,
  );
  if (!written && !isWithoutGit(reason)) return { state: 'missing', reason };
  return { state: 'ready', source: 'tools', reason, ...(written?.totals ?? NO_LINES) };
}
