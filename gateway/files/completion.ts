import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Git } from '../git/git.ts';
import { repositoryOf } from '../git/repository.ts';
import { Pacer } from '../pacer.ts';
import type { ServedFolder } from './served-folder.ts';

const MATCHES = 30;
/** One listing serves the keys that follow it. */
const FRESH_MS = 5000;
/** Outside a repository nothing says what to leave out, so the walk stops here. */
const WALKED_PATHS = 20_000;

/** Completes the paths that a user types after `@`. */
export class PathCompletion {
  readonly #listings = new Map<string, Promise<string[]>>();

  /** The best matches. With nothing typed, they are the folder's own entries. */
  async matches(folder: ServedFolder, typed: string): Promise<string[]> {
    const wanted = typed.toLowerCase().replace(/^\.\//, '');
    const pacer = new Pacer();
    let best: { path: string; cost: number }[] = [];
    for (const [at, path] of (await this.#listing(folder)).entries()) {
      const cost = costOf(path.toLowerCase(), wanted);
      if (cost < (best[MATCHES - 1]?.cost ?? Infinity) && folder.allows(join(folder.path, path))) {
        best = [...best, { path, cost }].sort((a, b) => a.cost - b.cost).slice(0, MATCHES);
      }
      if (at % 500 === 0) await pacer.pause();
    }
    return best.map(({ path }) => path);
  }

  #listing({ path }: ServedFolder): Promise<string[]> {
    const known = this.#listings.get(path);
    if (known) return known;
    const listing = pathsIn(path).finally(() =>
      setTimeout(() => this.#listings.delete(path), FRESH_MS).unref(),
    );
    this.#listings.set(path, listing);
    return listing;
  }
}

/** Lower is better: by how it matches, then by how deep it lies, then by its length. */
function costOf(path: string, wanted: string): number {
  if (path === wanted && path.endsWith('/')) return Infinity;
  const names = path.replace(/\/$/, '').split('/');
  const name = names.at(-1) ?? '';
  const ways = [
    path.startsWith(wanted) || name.startsWith(wanted),
    name.includes(wanted),
    path.includes(wanted),
  ];
  const rank = ways.includes(true)
    ? ways.indexOf(true)
    : hasInOrder(path, wanted)
      ? ways.length
      : Infinity;
  return rank * 1e8 + names.length * 1e4 + path.length;
}

function hasInOrder(path: string, wanted: string): boolean {
  let at = 0;
  for (const character of wanted) if ((at = path.indexOf(character, at) + 1) === 0) return false;
  return true;
}

async function pathsIn(folder: string): Promise<string[]> {
  if (typeof (await repositoryOf(folder)) === 'string') return walk(folder);
  const git = new Git(folder);
  const [files, deleted] = await Promise.all([
    git.fields(['ls-files', '-z', '--cached', '--others', '--exclude-standard']),
    git.fields(['ls-files', '-z', '--deleted']).then((gone) => new Set(gone)),
  ]);
  const paths = new Set<string>();
  const pacer = new Pacer();
  for (const [at, file] of files.entries()) {
    if (deleted.has(file)) continue;
    for (const { index } of file.matchAll(/\//g)) paths.add(file.slice(0, index + 1));
    paths.add(file);
    if (at % 500 === 0) await pacer.pause();
  }
  return [...paths];
}

/** Goes level by level, and enters no link, no hidden folder and no `node_modules`. */
async function walk(folder: string): Promise<string[]> {
  const paths: string[] = [];
  const queue = [''];
  for (const parent of queue) {
    for (const entry of await readdir(join(folder, parent), { withFileTypes: true }).catch(
      () => [],
    )) {
      const path = parent + entry.name + (entry.isDirectory() ? '/' : '');
      if (paths.push(path) >= WALKED_PATHS) return paths;
      if (entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name)) queue.push(path);
    }
  }
  return paths;
}
