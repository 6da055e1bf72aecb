import { hash, randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { mkdir, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { LIMITS } from '../../src/protocol/task-api.ts';
import type { FileInfo } from '../../src/protocol/task-events.ts';
import type { Database } from './database.ts';
import { mediaTypeOf, mediaTypeOfBytes } from './media-type.ts';
import type { Task } from './tasks.ts';

export interface StoredFile {
  readonly id: string;
  /** The name that the user gave it, which is never used as a path. */
  readonly name: string;
  /** The declared media type, unless the bytes show another. */
  readonly type: string;
  readonly size: number;
  readonly path: string;
}

const INSERT = 'REPLACE INTO attachments VALUES (?, ?, ?, ?, ?, ?, ?)';

/**
 * Uploaded files, each in a folder of its own under a name that is safe there. When a task's file
 * expires, its row stays with no path, so that the message can still name it.
 */
export class Attachments {
  readonly #db: Database;
  readonly #root: string;

  constructor(db: Database, dataFolder: string) {
    this.#db = db;
    this.#root = join(dataFolder, 'attachments');
  }

  /** Undefined if the file is unknown or has expired. */
  get(user: string, id: string): StoredFile | undefined {
    const sql = `SELECT id, name, type, size, file AS path FROM attachments
      WHERE user = ? AND id = ? AND file != ''`;
    const row = this.#db.get<StoredFile>(sql, user, id);
    return row && { ...row, path: join(this.#root, row.path) };
  }

  /** What a file is or was. */
  describe(user: string, id: string): FileInfo | undefined {
    const sql = 'SELECT id, name, type, size FROM attachments WHERE user = ? AND id = ?';
    return this.#db.get(sql, user, id);
  }

  /** Stores a file. The first upload of an id wins. */
  async put(
    user: string,
    id: string,
    name: string,
    declaredType: string,
    bytes: AsyncIterable<Buffer>,
  ): Promise<void> {
    if (this.get(user, id)) return;
    const file = join(randomUUID(), safeName(name));
    const path = join(this.#root, file);
    let kept = false;
    try {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, bytes, { flush: true });
      const type = await mediaTypeOf(path, declaredType);
      const row = [user, id, name, type, (await stat(path)).size, file, Date.now()];
      kept = !this.get(user, id) && this.#db.run(INSERT, ...row) > 0;
    } finally {
      if (!kept) await rm(dirname(path), { recursive: true, force: true });
    }
  }

  /** Stores an image that a tool made. Its id is its hash, so one that is repeated is stored once. */
  keepImage(user: string, bytes: Buffer, declaredType: string): FileInfo | undefined {
    if (bytes.length > LIMITS.attachmentBytes) return undefined;
    const id = `image-${hash('sha256', bytes).slice(0, 32)}`;
    if (!this.get(user, id)) {
      const type = mediaTypeOfBytes(bytes, declaredType);
      const name = `image.${/^image\/(\w{1,8})/.exec(type)?.[1] ?? 'bin'}`;
      const file = join(randomUUID(), name);
      const path = join(this.#root, file);
      try {
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, bytes, { flush: true });
        this.#db.run(INSERT, user, id, name, type, bytes.length, file, Date.now());
      } catch (error) {
        rmSync(dirname(path), { recursive: true, force: true });
        throw error;
      }
    }
    return this.describe(user, id);
  }

  /** Records that a task uses a file, which then lasts as long as the task's other bodies. */
  link({ seq, user }: Task, id: string): void {
    this.#db.run('INSERT OR IGNORE INTO task_files VALUES (?, ?, ?)', seq, user, id);
  }

  /** Drops one file uploaded before `time` whose tasks, if any, have expired. False if none is left. */
  expireOne(time: number): boolean {
    const due = this.#db.get<{ user: string; id: string }>(
      `SELECT user, id FROM attachments own WHERE file != '' AND created_at < ? AND NOT EXISTS (
         SELECT 1 FROM task_files link JOIN tasks ON seq = task_seq
         WHERE link.user = own.user AND link.id = own.id AND NOT expired
       ) LIMIT 1`,
      time,
    );
    if (due) this.#drop(due.user, due.id);
    return due !== undefined;
  }

  /** Takes one file from a task, and erases it unless another uses it. False if none is left. */
  eraseOneOf({ seq, user }: Task): boolean {
    const link = this.#db.get<{ id: string }>('SELECT id FROM task_files WHERE task_seq = ?', seq);
    if (!link) return false;
    this.#db.run('DELETE FROM task_files WHERE task_seq = ? AND id = ?', seq, link.id);
    if (!this.#isLinked(user, link.id)) this.#drop(user, link.id);
    return true;
  }

  #isLinked(user: string, id: string): boolean {
    return !!this.#db.get('SELECT 1 FROM task_files WHERE user = ? AND id = ?', user, id);
  }

  /** The file goes before its row, so that a crash cannot leave one that nothing points to. */
  #drop(user: string, id: string): void {
    const file = this.get(user, id);
    if (file) rmSync(dirname(file.path), { recursive: true, force: true });
    const change = this.#isLinked(user, id)
      ? `UPDATE attachments SET file = ''`
      : 'DELETE FROM attachments';
    this.#db.run(`${change} WHERE user = ? AND id = ?`, user, id);
  }
}

/** Keeps the end of a name, where its extension is, and nothing that means something in a path. */
function safeName(name: string): string {
  const characters = [...name.replace(/[^\p{L}\p{N}._-]+/gu, '_')].slice(-60);
  return characters.join('').replace(/^[.-]+/, '') || 'file';
}
