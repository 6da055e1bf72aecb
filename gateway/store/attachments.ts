import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { mkdir, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Database } from './database.ts';
import { mediaTypeOf } from './media-type.ts';

export interface StoredFile {
  readonly id: string;
  /** The name that the user gave it, which is never used as a path. */
  readonly name: string;
  /** The declared media type, unless the bytes show another. */
  readonly type: string;
  readonly size: number;
  readonly path: string;
}

/** Uploaded files, each in a folder of its own under a name that is safe there. */
export class Attachments {
  readonly #db: Database;
  readonly #root: string;

  constructor(db: Database, dataFolder: string) {
    this.#db = db;
    this.#root = join(dataFolder, 'attachments');
  }

  get(user: string, id: string): StoredFile | undefined {
    const sql =
      'SELECT id, name, type, size, file AS path FROM attachments WHERE user = ? AND id = ?';
    const row = this.#db.get<StoredFile>(sql, user, id);
    return row && { ...row, path: join(this.#root, row.path) };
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
      kept = this.#db.run('INSERT OR IGNORE INTO attachments VALUES (?,?,?,?,?,?,?)', ...row) > 0;
    } finally {
      if (!kept) await rm(dirname(path), { recursive: true, force: true });
    }
  }

  /** Deletes the files uploaded before `time` whose tasks, if any, have expired. */
  expire(time: number): void {
    const gone = this.#db.all<{ file: string }>(
      `DELETE FROM attachments WHERE created_at < ? AND id NOT IN
       (SELECT value FROM tasks, json_each(tasks.attachments) WHERE NOT expired) RETURNING file`,
      time,
    );
    for (const { file } of gone) {
      rmSync(join(this.#root, dirname(file)), { recursive: true, force: true });
    }
  }
}

/** Keeps the end of a name, where its extension is, and nothing that means something in a path. */
function safeName(name: string): string {
  const characters = [...name.replace(/[^\p{L}\p{N}._-]+/gu, '_')].slice(-60);
  return characters.join('').replace(/^[.-]+/, '') || 'file';
}
