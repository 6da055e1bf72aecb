import { createHash, hash } from 'node:crypto';
import {
  lstat,
  mkdir,
  open,
  readFile,
  readlink,
  rename,
  rm,
  rmdir,
  symlink,
} from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf } from '../../errors.ts';
import { GATEWAY_LIMITS } from '../../limits.ts';
import { modeOf, MODES, usualPermissions, type FileState } from '../file-change.ts';

/** No file can be written here: it is a folder, or what leads to it is not one. */
export const BLOCKED: FileState = { mode: 'blocked', oid: '' };

/** Reads and replaces the files in a folder, and never follows a link to do so. */
export class WorkingFiles {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** A file as a snapshot would have it now. */
  async stateOf(path: string): Promise<FileState | undefined> {
    try {
      for (const parent of parentsOf(path)) {
        if (!(await lstat(join(this.#folder, parent))).isDirectory()) return BLOCKED;
      }
      const file = join(this.#folder, path);
      const stats = await lstat(file);
      if (stats.isSymbolicLink()) {
        return { mode: MODES.link, oid: oidOf(await readlink(file, 'buffer')) };
      }
      if (!stats.isFile()) return BLOCKED;
      if (stats.size > GATEWAY_LIMITS.snapshotFileBytes) return { mode: MODES.large, oid: '' };
      return { mode: modeOf(stats.mode), oid: oidOf(await readFile(file)) };
    } catch (error) {
      return codeOf(error) === 'ENOENT' ? undefined : BLOCKED;
    }
  }

  /** Removes a file, and the folders that this leaves empty. */
  async remove(path: string): Promise<void> {
    await rm(join(this.#folder, path));
    for (const parent of parentsOf(path).reverse()) {
      await rmdir(join(this.#folder, parent)).catch(() => undefined);
    }
  }

  /** Replaces a file in one step, so that a crash leaves either the old one or the new. */
  async write(path: string, { mode, permissions }: FileState, bytes: Buffer): Promise<void> {
    const file = join(this.#folder, path);
    // The name is the same at each try, so the next one clears away what a crash has left.
    const draft = join(dirname(file), `.holdfast-undo-${hash('sha256', path).slice(0, 12)}`);
    await mkdir(dirname(file), { recursive: true });
    await rm(draft, { force: true });
    try {
      if (mode === MODES.link) await symlink(bytes, draft);
      else await writeNew(draft, bytes, permissions ?? usualPermissions(mode));
      await rename(draft, file);
    } finally {
      await rm(draft, { force: true });
    }
  }
}

/** The folders that lead to a path, outermost first. */
export function parentsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

async function writeNew(path: string, bytes: Buffer, permissions: number): Promise<void> {
  await using file = await open(path, 'wx', 0o600);
  await file.writeFile(bytes);
  await file.chmod(permissions);
  await file.sync();
}

/** The name that git gives these bytes. */
function oidOf(bytes: Buffer): string {
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}
