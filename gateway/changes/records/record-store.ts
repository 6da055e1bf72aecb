import { readdir, readFile, rm, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { GATEWAY_LIMITS } from '../../limits.ts';
import type { Store } from '../../store/store.ts';
import type { TaskChange } from '../../store/task-changes.ts';
import { decodeSnapshot, encodeSnapshot, type Snapshot } from '../snapshots/snapshot.ts';

const SNAPSHOT_FILE = 'before.json';
const WHOLE = 'whole-';

/** Names a task's record. */
export type RecordKey = Pick<TaskChange, 'conversationId' | 'taskSeq'>;

/** Where the records are on the disk, and for how long. Each conversation has a folder. */
export class RecordStore {
  readonly #root: string;
  readonly #store: Store;

  constructor(data: string, store: Store) {
    this.#root = join(data, 'changes');
    this.#store = store;
  }

  folderOf({ conversationId, taskSeq }: RecordKey): string {
    return join(this.#root, `${conversationId}`, `${taskSeq}`);
  }

  /** The folder for one version of a whole conversation's changes. */
  wholeFolderOf(conversationId: number, version: string): string {
    return join(this.#root, `${conversationId}`, WHOLE + version);
  }

  /** Keeps a running task's first snapshot, for the next start if this process dies. */
  async keepSnapshot(key: RecordKey, snapshot: Snapshot): Promise<void> {
    await mkdir(this.folderOf(key), { recursive: true, mode: 0o700 });
    await writeFile(join(this.folderOf(key), SNAPSHOT_FILE), encodeSnapshot(snapshot));
  }

  async keptSnapshot(key: RecordKey): Promise<Snapshot> {
    return decodeSnapshot(await readFile(join(this.folderOf(key), SNAPSHOT_FILE), 'utf8'));
  }

  dropSnapshot(key: RecordKey): Promise<void> {
    return remove(join(this.folderOf(key), SNAPSHOT_FILE));
  }

  drop(key: RecordKey): Promise<void> {
    return remove(this.folderOf(key));
  }

  /** Drops a conversation's combined changes, which can be made again from its tasks'. */
  async dropWhole(conversationId: number): Promise<void> {
    const folder = join(this.#root, `${conversationId}`);
    for (const name of await readdir(folder).catch(() => [])) {
      if (name.startsWith(WHOLE)) await remove(join(folder, name));
    }
  }

  /** Drops the records from before `time`, and then the oldest until the rest fit. */
  async expire(time: number): Promise<void> {
    const { changes } = this.#store;
    for (;;) {
      const oldest = changes.oldest();
      const old = oldest.filter(({ createdAt }) => createdAt < time);
      const isOver = changes.bytes() > GATEWAY_LIMITS.recordBytes;
      const due = old.length === 0 && isOver ? oldest.slice(0, 1) : old;
      if (due.length === 0) return;
      for (const change of due) {
        await this.drop(change);
        await this.dropWhole(change.conversationId);
      }
      changes.expire(due);
    }
  }

  /** Drops all that deleted conversations have left. */
  async dropDeleted(): Promise<void> {
    for (const name of await readdir(this.#root).catch(() => [])) {
      if (!this.#store.conversations.byId(Number(name))) await remove(join(this.#root, name));
    }
  }
}

function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 3 });
}
