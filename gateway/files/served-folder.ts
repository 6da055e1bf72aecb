import { constants } from 'node:fs';
import { open, opendir, realpath, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { FolderListing } from '../../src/protocol/changes-api.ts';
import { LIMITS } from '../../src/protocol/task-api.ts';
import { HttpError } from '../errors.ts';
import { isGitFolder, isWithin, wirePath } from './paths.ts';

const LISTED_ENTRIES = 2000;
const byName = new Intl.Collator('en', { numeric: true }).compare;

type Entry = FolderListing['entries'][number];

/** The files that devices may read: those under one folder, once every link is resolved. */
export class ServedFolder {
  /** Its real path. */
  readonly path: string;
  readonly #data: string;

  constructor(path: string, data: string) {
    this.path = path;
    this.#data = data;
  }

  /** Whether a path may be served, taken as it is written. */
  allows(path: string): boolean {
    // The gateway's data holds every user's conversations. Only a worktree in it is served.
    const isPrivate = isWithin(this.path, this.#data) && isWithin(this.#data, path);
    const isInGit = path.split(/[\\/]/).some(isGitFolder);
    return isWithin(this.path, path) && !isPrivate && !isInGit;
  }

  async list(path: string): Promise<FolderListing> {
    const real = await this.#resolve(path);
    const entries: Entry[] = [];
    let more = false;
    for await (const { name } of await opendir(real).catch(throwUnknown)) {
      if ((more = entries.length === LISTED_ENTRIES)) break;
      const entry = await this.#entryOf(real, name).catch(() => undefined);
      if (entry) entries.push(entry);
    }
    entries.sort((a, b) => byName(b.type, a.type) || byName(a.name, b.name));
    return { path: wirePath(this.path, real), entries, more };
  }

  async read(path: string): Promise<Buffer> {
    // Opening a pipe would wait for a writer, and a link may have been put there since the check.
    const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
    await using file = await open(await this.#resolve(path), flags).catch(throwUnknown);
    const stats = await file.stat();
    if (!stats.isFile()) throwUnknown();
    if (stats.size > LIMITS.attachmentBytes) {
      throw new HttpError(413, 'too_large', 'This file is larger than 25 MB');
    }
    return await file.readFile();
  }

  async #entryOf(parent: string, name: string): Promise<Entry | undefined> {
    const stats = await stat(await this.#resolve(join(parent, name)));
    if (stats.isDirectory()) return { name, type: 'folder' };
    return stats.isFile() ? { name, type: 'file', size: stats.size } : undefined;
  }

  /** It is checked as written too, so that no answer tells whether a file outside exists. */
  async #resolve(path: string): Promise<string> {
    const written = this.#require(resolve(this.path, path));
    return this.#require(await realpath(written).catch(throwUnknown));
  }

  #require(path: string): string {
    if (this.allows(path)) return path;
    throw new HttpError(403, 'forbidden_path', "This is not one of the conversation's files");
  }
}

function throwUnknown(): never {
  throw new HttpError(404, 'unknown_file', 'There is no such file, or it cannot be read');
}
