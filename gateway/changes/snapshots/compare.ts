import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { makeRepository, type Git } from '../../git/git.ts';
import { rawChanges } from '../../git/raw-diff.ts';
import type { Repository } from '../../git/repository.ts';
import { GATEWAY_LIMITS } from '../../limits.ts';
import { hasBytes, isSameState, MODES, type FileChange, type FileState } from '../file-change.ts';
import { diskPath, NoSnapshotError, type Snapshot } from './snapshot.ts';

/** A file system's clock may lag behind the gateway's by one tick. */
const TICK_MS = 10;

/** What differs between two snapshots. Both sides' bytes are copied to the repository `destination`. */
export async function compareSnapshots(
  git: Git,
  { top, prefix }: Repository,
  first: Snapshot,
  last: Snapshot,
  destination: string,
): Promise<FileChange[]> {
  const command = [
    'diff-tree',
    '-r',
    '-z',
    '--raw',
    '--ignore-submodules=none',
    first.tree,
    last.tree,
  ];
  const fields = first.tree === last.tree ? [] : await git.fields(command, 'latin1');
  if (fields.length / 2 > GATEWAY_LIMITS.changedFiles) throw new NoSnapshotError('too_large');
  const raw = new Map(Array.from(rawChanges(fields), (change) => [change.path, change]));

  const changes: FileChange[] = [];
  for (const path of new Set([...raw.keys(), ...first.large.keys(), ...last.large.keys()])) {
    const inTree = raw.get(path);
    const before = stateIn(first, path, inTree?.oldMode, inTree?.oldOid);
    const after = stateIn(last, path, inTree?.newMode, inTree?.newOid);
    if (isSameState(before, after)) continue;
    const older = !before && (await isOlder(diskPath(top, path), first.takenAt));
    const name = Buffer.from(path, 'latin1').subarray(Buffer.byteLength(prefix)).toString();
    changes.push({ path: name, before, after, ...(older && { older }) });
  }
  if (changes.length > 0) await copyBytes(git, changes, destination);
  return changes;
}

function stateIn(snapshot: Snapshot, path: string, mode = '0', oid = ''): FileState | undefined {
  const large = snapshot.large.get(path);
  if (large) return { mode: MODES.large, oid: large };
  return Number(mode) ? { mode, oid, permissions: snapshot.permissions.get(path) } : undefined;
}

async function isOlder(file: Buffer, time: number): Promise<boolean> {
  const born = (await lstat(file).catch(() => undefined))?.birthtimeMs;
  return !!born && born < time - TICK_MS;
}

async function copyBytes(git: Git, changes: FileChange[], destination: string): Promise<void> {
  const input = changes
    .flatMap(({ before, after }) => [before, after])
    .map((state) => (state && hasBytes(state) ? `${state.oid}\n` : ''))
    .join('');
  await makeRepository(destination);
  const pack = join(destination, 'objects/pack/pack');
  await git.bytes(['pack-objects', '-q', '--window=0', pack], { input });
}
