import type { Git } from '../../git/git.ts';
import { rawChanges } from '../../git/raw-diff.ts';
import { pathList } from './snapshot.ts';

/** More files than this go into a pack, which is far quicker than a file for each. */
const LOOSE_FILES = 100;
/** Git's cost for one such pack grows with the square of its files. */
const PACKED_FILES = 5000;

/** The paths in which the working tree may differ from an index. */
export interface Differences {
  readonly deleted: string[];
  readonly touched: string[];
}

/** Compares by each file's size and times, so nothing is read. */
export async function differences(git: Git, prefix: string): Promise<Differences> {
  const scope = prefix ? ['--', prefix] : [];
  const [known, unknown] = await Promise.all([
    // To see more than a submodule's commit, git would run there with that repository's settings.
    git.fields(['diff-files', '-z', '--raw', '--ignore-submodules=dirty', ...scope], 'latin1'),
    git.fields(['ls-files', '-z', '--others', '--exclude-standard', ...scope], 'latin1'),
  ]);
  const found: Differences = {
    deleted: [],
    touched: unknown.map((path) => path.replace(/\/$/, '')),
  };
  for (const { status, path } of rawChanges(known)) {
    (status === 'D' ? found.deleted : found.touched).push(path);
  }
  return found;
}

export async function removeFromIndex(git: Git, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  await git.bytes(['update-index', '--force-remove', '-z', '--stdin'], { input: pathList(paths) });
}

export async function addToIndex(git: Git, paths: readonly string[]): Promise<void> {
  const config = paths.length > LOOSE_FILES ? ['core.bigFileThreshold=1'] : [];
  for (let at = 0; at < paths.length; at += PACKED_FILES) {
    const input = pathList(paths.slice(at, at + PACKED_FILES));
    const options = ['--add', '--remove', '--replace', '-z', '--stdin'];
    await git.bytes(['update-index', ...options], { input, config });
  }
}
