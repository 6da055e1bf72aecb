import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Git, GitError, makeRepository } from '../../git/git.ts';
import { repositoryOf, type Repository } from '../../git/repository.ts';
import { Serial } from '../../serial.ts';
import { modeOf, usualPermissions, type FileChange } from '../file-change.ts';
import { compareSnapshots } from './compare.ts';
import { ignoredInIndex, ignoreRulesOf } from './ignore-rules.ts';
import { addToIndex, differences, removeFromIndex } from './shadow-index.ts';
import { NoSnapshotError, type Snapshot } from './snapshot.ts';
import { survey, type Survey } from './survey.ts';

/** These outrank every `.gitattributes`, so a snapshot has the bytes as they are on the disk. */
const RAW_BYTES = '* -text -eol -filter -ident -working-tree-encoding\n';

export interface ShadowPlace {
  readonly folder: string;
  readonly gitDir: string;
  /** The gateway's data folder, which no snapshot takes. */
  readonly data: string;
  readonly closed: AbortSignal;
}

interface Setup {
  readonly repository: Repository;
  readonly git: Git;
  readonly stamp: string;
  /** The files that the user tracks although they are ignored. */
  readonly forced: readonly string[];
}

/**
 * A repository of the gateway's own over a user's folder. It borrows no object, so the user's
 * `git gc` cannot harm it. It is only a cache: a task's changes are copied out of it.
 */
export class Shadow {
  /** How many tasks need their first snapshot kept. */
  users = 0;
  /** About how much has been added since the last compaction. */
  grownBytes = 0;
  readonly #place: ShadowPlace;
  readonly #serial = new Serial();
  #setup?: Setup;
  #rulesChanged = false;
  #tree?: string;
  #permissions?: ReadonlyMap<string, number>;

  constructor(place: ShadowPlace) {
    this.#place = place;
  }

  /** Whether this process has yet to look at the folder. */
  get isCold(): boolean {
    return !this.#setup;
  }

  /** The snapshot before a task. The repository's rules are read here, and hold to its end. */
  first(): Promise<Snapshot> {
    return this.#serial.run(async () => this.#take(await this.#setUp()));
  }

  /** Takes the snapshot after a task, and copies both sides of what changed into a repository. */
  changesSince(before: Snapshot, destination: string): Promise<FileChange[]> {
    return this.#serial.run(async () => {
      const setup = this.#setup ?? (await this.#setUp());
      const after = await this.#take(setup);
      return compareSnapshots(setup.git, setup.repository, before, after, destination);
    });
  }

  /** Drops all but the latest snapshot, unless a task needs an earlier one. */
  compact(): Promise<void> {
    return this.#serial.run(async () => {
      if (this.users > 0) return;
      const git = Git.own(this.#place.gitDir, { signal: this.#place.closed });
      await git.bytes(['repack', '-a', '-d', '-q', '-n', '--window=0', '--no-write-bitmap-index']);
      await git.bytes(['prune']);
      this.grownBytes = 0;
    });
  }

  /** Deletes everything, unless a task needs it. */
  discard(): Promise<void> {
    return this.#serial.run(async () => (this.users > 0 ? undefined : this.#erase()));
  }

  async #erase(): Promise<void> {
    this.#setup = this.#tree = this.#permissions = undefined;
    this.grownBytes = 0;
    await rm(this.#place.gitDir, { recursive: true, force: true });
  }

  async #setUp(): Promise<Setup> {
    const { folder, gitDir, data, closed: signal } = this.#place;
    const repository = await repositoryOf(folder);
    if (typeof repository === 'string') throw new NoSnapshotError(repository);
    const { exclude, config, stamp } = await ignoreRulesOf(repository, data);
    const known = this.#setup;
    if (known && known.repository.top !== repository.top) await this.#erase();
    else if (known?.stamp === stamp && !this.#rulesChanged) return known;

    await makeRepository(gitDir);
    await writeFile(join(gitDir, 'info/attributes'), RAW_BYTES);
    await writeFile(join(gitDir, 'info/exclude'), exclude);
    // Only this gateway uses the index, so a lock is what a crash left.
    await rm(join(gitDir, 'index.lock'), { force: true });
    const git = Git.own(gitDir, { config, signal, env: { GIT_WORK_TREE: repository.top } });
    const [forced, ignored] = await Promise.all([
      ignoredInIndex(new Git(repository.top, { signal }), repository),
      ignoredInIndex(git, repository),
    ]).catch((error: unknown) => this.#giveUp(error));
    const tracked = new Set(forced);
    const unwanted = ignored.filter((path) => !tracked.has(path));
    if (unwanted.length > 0) this.#tree = undefined;
    await removeFromIndex(git, unwanted);
    this.#rulesChanged = false;
    return (this.#setup = { repository, git, stamp, forced });
  }

  async #take(setup: Setup): Promise<Snapshot> {
    // A file that goes away while git reads it fails the whole command, so there is a second try.
    return this.#attempt(setup)
      .catch((error: unknown) =>
        error instanceof GitError ? this.#attempt(setup) : Promise.reject(error),
      )
      .catch((error: unknown) => this.#giveUp(error));
  }

  /** A power cut may have damaged the cache. Without it, the next task starts afresh. */
  async #giveUp(error: unknown): Promise<never> {
    if (error instanceof GitError) await this.#erase();
    throw error;
  }

  async #attempt({ git, repository, forced }: Setup): Promise<Snapshot> {
    const takenAt = Date.now();
    const { deleted, touched } = await differences(git, repository.prefix);
    const changed = [...deleted, ...touched];
    this.#rulesChanged ||= changed.some((path) => path.endsWith('.gitignore'));
    const gone = new Set(deleted);
    const candidates = new Set([...touched, ...forced.filter((path) => !gone.has(path))]);
    const found = await survey(repository.top, [...candidates]);
    const removed = [...deleted, ...found.dropped];
    const permissions = await this.#keepPermissions(found, removed);

    if (candidates.size + removed.length > 0) this.#tree = undefined;
    this.grownBytes += found.bytes + changed.length;
    await removeFromIndex(git, removed);
    await addToIndex(git, [...found.files.keys()]);
    for (const path of found.nested) {
      // Git refuses a nested repository that has no commit yet, which is then left out.
      await addToIndex(git, [path]).catch(() => undefined);
    }
    this.#tree ??= await git.text(['write-tree']);
    return { tree: this.#tree, takenAt, large: found.large, permissions };
  }

  async #keepPermissions(
    { files }: Survey,
    removed: readonly string[],
  ): Promise<ReadonlyMap<string, number>> {
    const file = join(this.#place.gitDir, 'permissions.json');
    const known = (this.#permissions ??= new Map<string, number>(
      await readFile(file, 'utf8')
        .then(JSON.parse)
        .catch(() => []),
    ));
    let next: Map<string, number> | undefined;
    const note = (path: string, bits?: number): void => {
      const unusual = bits === usualPermissions(modeOf(bits ?? 0)) ? undefined : bits;
      if (known.get(path) === unusual) return;
      // Earlier snapshots hold the known map, so it is copied.
      next ??= new Map(known);
      if (unusual === undefined) next.delete(path);
      else next.set(path, unusual);
    };
    for (const path of removed) note(path);
    for (const [path, bits] of files) note(path, bits);
    if (!next) return known;
    await writeFile(`${file}.new`, JSON.stringify([...next]));
    await rename(`${file}.new`, file);
    return (this.#permissions = next);
  }
}
