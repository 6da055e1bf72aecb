import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rmdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Worktree } from '../store/worktrees.ts';
import { Git } from './git.ts';
import { repositoryOf } from './repository.ts';

export async function hasCommit(folder: string): Promise<boolean> {
  return (await new Git(folder).ask(['rev-parse', '--quiet', '--verify', 'HEAD'])) !== undefined;
}

/** Checks out the folder's current commit on a new branch, in a new folder under `root`. */
export async function addWorktree(folder: string, root: string): Promise<Worktree> {
  const repository = await repositoryOf(folder);
  if (typeof repository === 'string' || !(await hasCommit(folder))) {
    throw new Error(`${folder} is not in a git repository with a commit`);
  }
  const { top: origin, prefix } = repository;
  const name = randomBytes(4).toString('hex');
  const path = join(root, name, basename(origin));
  const branch = `holdfast/${name}`;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await new Git(origin).bytes([
    'worktree',
    'add',
    '--quiet',
    '--no-track',
    '-b',
    branch,
    '--',
    path,
    'HEAD',
  ]);
  // The chosen sub-folder may have nothing that is committed.
  const inner = join(path, ...prefix.split('/'));
  await mkdir(inner, { recursive: true });
  return { state: 'made', path, branch, origin, folder: inner };
}

/** Counts the files that exist only in the worktree: changed, new or ignored. */
export async function countUncommitted({ path }: Worktree): Promise<number> {
  if (!existsSync(path)) return 0;
  const options = [
    '-z',
    '--porcelain',
    '--no-renames',
    '--untracked-files=all',
    '--ignored=matching',
  ];
  return (await new Git(path).fields(['status', ...options, '--ignore-submodules=none'])).length;
}

/** Counts the commits of the worktree's branch that no other branch has. Undefined if git cannot. */
export async function countUnmerged({ origin, branch }: Worktree): Promise<number | undefined> {
  const others = ['--not', `--exclude=${branch}`, '--branches', '--remotes'];
  const count = await new Git(origin).ask([
    'rev-list',
    '--count',
    `refs/heads/${branch}`,
    ...others,
    '--',
  ]);
  return count === undefined ? undefined : Number(count);
}

/** Removes a worktree. Every commit stays on some branch, and its own goes only if it has none. */
export async function removeWorktree(worktree: Worktree, discard: boolean): Promise<void> {
  const { origin, path, branch } = worktree;
  const git = new Git(origin);
  const remove = ['worktree', 'remove', ...(discard ? ['--force'] : []), '--', path];
  if (existsSync(path)) {
    await keepDetachedCommits(worktree);
    await git.bytes(remove);
  } else {
    await git.ask(remove);
  }
  if ((await countUnmerged(worktree)) === 0) await git.ask(['branch', '-D', '--', branch]);
  await rmdir(dirname(path)).catch(() => undefined);
}

async function keepDetachedCommits({ path, branch }: Worktree): Promise<void> {
  const git = new Git(path);
  const tip = await git.ask(['rev-list', '-1', 'HEAD', '--not', '--branches', '--remotes', '--']);
  if (tip) await git.bytes(['branch', '--', `${branch}-${tip.slice(0, 8)}`, tip]);
}
