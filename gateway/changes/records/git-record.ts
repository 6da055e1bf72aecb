import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { ChangedFile } from '../../../src/protocol/changes-api.ts';
import { Git } from '../../git/git.ts';
import { rawChanges } from '../../git/raw-diff.ts';
import { Pacer } from '../../pacer.ts';
import { hasBytes, MODES, type FileChange, type FileState } from '../file-change.ts';
import { ChangeRecord, PATCH_FILE, type RecordedFile } from './change-record.ts';
import { sectionsOf } from './patch.ts';

const IMAGE = /\.(png|jpe?g|gif|webp|avif|bmp|ico)$/i;

/** The lines that a file gained and lost. Undefined for a binary file. */
type Counts = { readonly added: number; readonly removed: number } | undefined;

/** Writes the record of some changes, in a repository that already has their bytes. */
export async function writeGitRecord(
  folder: string,
  changes: readonly FileChange[],
  signal: AbortSignal,
): Promise<ChangeRecord> {
  const git = Git.own(folder, { signal });
  const isLarge = ({ before, after }: FileChange): boolean =>
    before?.mode === MODES.large || after?.mode === MODES.large;
  const kept = changes.filter((change) => !isLarge(change));
  const [sizes, ...trees] = await Promise.all([
    sizesOf(git, changes),
    treeOf(git, folder, kept, 'before'),
    treeOf(git, folder, kept, 'after'),
  ]);
  const diff = ['diff-tree', '-r', '-M', '--no-ext-diff', '--no-textconv', ...trees];
  const patch = join(folder, PATCH_FILE);
  const [raw, counts, sections] = await Promise.all([
    git.fields([...diff, '-z', '--raw']),
    git.fields([...diff, '-z', '--numstat']).then(countsOf),
    git.bytes([...diff, '--patch', `--output=${patch}`]).then(() => sectionsOf(patch)),
  ]);

  const byPath = new Map(kept.map((change) => [change.path, change]));
  const files: RecordedFile[] = changes
    .filter(isLarge)
    .map((change) => ({ shown: describe([change], undefined, sizes), changes: [change] }));
  const pacer = new Pacer();
  let section = 0;
  for (const { status, oldPath, path } of rawChanges(raw)) {
    const own = [...new Set([oldPath, path])].flatMap((name) => byPath.get(name) ?? []);
    const start = sections[section] ?? 0;
    // A file that became a link, or the reverse, is a deletion and an addition in the patch.
    const end = sections[(section += status === 'T' ? 2 : 1)] ?? start;
    const shown = describe(own, counts.get(path), sizes);
    const hasHunks = shown.added + shown.removed > 0 && end > start;
    files.push({ shown, changes: own, span: hasHunks ? [start, end] : undefined });
    await pacer.pause();
  }
  files.sort((a, b) => (a.shown.path < b.shown.path ? -1 : 1));
  return ChangeRecord.write(folder, files);
}

/** A tree of only the changed files, so that comparing costs the same in a repository of any size. */
async function treeOf(
  git: Git,
  folder: string,
  changes: readonly FileChange[],
  side: 'before' | 'after',
): Promise<string> {
  const index = join(folder, `${side}.index`);
  const env = { GIT_INDEX_FILE: index };
  const input = changes
    .map(({ path, [side]: state }) => (state ? `${state.mode} ${state.oid}\t${path}\0` : ''))
    .join('');
  await Promise.all([index, `${index}.lock`].map((left) => rm(left, { force: true })));
  await git.bytes(['update-index', '-z', '--index-info'], { input, env });
  const tree = await git.text(['write-tree'], { env });
  await rm(index, { force: true });
  return tree;
}

async function sizesOf(git: Git, changes: readonly FileChange[]): Promise<Map<string, number>> {
  const oids = changes
    .flatMap(({ before, after }) => [before, after])
    .flatMap((state) => (state && hasBytes(state) ? state.oid : []));
  const input = oids.map((oid) => `${oid}\n`).join('');
  const sizes = (await git.text(['cat-file', '--batch-check=%(objectsize)'], { input })).split(
    '\n',
  );
  return new Map(oids.map((oid, at) => [oid, Number(sizes[at])]));
}

/** Reads `--numstat -z`, where a rename's two names follow in fields of their own. */
function countsOf(fields: readonly string[]): Map<string, Counts> {
  const counts = new Map<string, Counts>();
  for (let at = 0; at < fields.length; at++) {
    const [added, removed, ...name] = (fields[at] ?? '').split('\t');
    const path = name.join('\t') || (fields[(at += 2)] ?? '');
    counts.set(
      path,
      added === '-' ? undefined : { added: Number(added), removed: Number(removed) },
    );
  }
  return counts;
}

function describe(
  changes: readonly FileChange[],
  counts: Counts,
  sizes: ReadonlyMap<string, number>,
): ChangedFile {
  const { path: oldPath = '', before } = changes[0] ?? {};
  const { path = '', after } = changes.at(-1) ?? {};
  const content = contentOf(path, [before?.mode, after?.mode], counts);
  const sizeOf = (state?: FileState): number | undefined =>
    state && (state.mode === MODES.large ? parseInt(state.oid) : sizes.get(state.oid));
  const modeChanged = before && after && before.mode !== after.mode && content !== 'too_large';
  return {
    path,
    kind: oldPath === path ? kindOf(before, after) : 'renamed',
    content,
    ...(oldPath !== path && { old_path: oldPath }),
    ...(modeChanged && { old_mode: before.mode, new_mode: after.mode }),
    old_size: sizeOf(before),
    new_size: sizeOf(after),
    added: counts?.added ?? 0,
    removed: counts?.removed ?? 0,
  };
}

function kindOf(before?: FileState, after?: FileState): ChangedFile['kind'] {
  if (!before) return 'added';
  if (!after) return 'deleted';
  return before.oid === after.oid ? 'mode' : 'modified';
}

function contentOf(
  path: string,
  modes: readonly (string | undefined)[],
  counts: Counts,
): ChangedFile['content'] {
  if (modes.includes(MODES.large)) return 'too_large';
  if (modes.includes(MODES.submodule)) return 'submodule';
  if (modes.includes(MODES.link)) return 'link';
  if (counts) return 'text';
  return IMAGE.test(path) ? 'image' : 'binary';
}
