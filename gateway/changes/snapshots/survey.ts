import { constants, type Stats } from 'node:fs';
import { access, lstat } from 'node:fs/promises';
import { GATEWAY_LIMITS } from '../../limits.ts';
import { diskPath, NoSnapshotError } from './snapshot.ts';

/** Few enough that other users of Node's thread pool get their turn. */
const AT_ONCE = 64;

/** The paths that may have changed, sorted by what a snapshot does with each. */
export interface Survey {
  /** Files and links, with the permissions of each file. */
  readonly files: Map<string, number | undefined>;
  /** Folders, which git lists only if they are repositories. */
  readonly nested: string[];
  readonly large: Map<string, string>;
  /** Those that are gone or too large, and pipes and the like. */
  readonly dropped: string[];
  bytes: number;
}

/** Looks at each path before git does, since git would read any size, and stop at one bad file. */
export async function survey(top: string, paths: readonly string[]): Promise<Survey> {
  const { snapshotFiles, snapshotFileBytes, snapshotBytes } = GATEWAY_LIMITS;
  if (paths.length > snapshotFiles) throw new NoSnapshotError('too_large');
  const found: Survey = { files: new Map(), nested: [], large: new Map(), dropped: [], bytes: 0 };

  const look = async (path: string): Promise<void> => {
    const file = diskPath(top, path);
    const stats = await lstat(file).catch(() => undefined);
    if (stats?.isDirectory()) {
      found.nested.push(path);
    } else if (stats?.isSymbolicLink()) {
      found.files.set(path, undefined);
    } else if (!stats?.isFile()) {
      found.dropped.push(path);
    } else if (stats.size > snapshotFileBytes) {
      found.large.set(path, `${stats.size} ${stats.mtimeMs}`);
      found.dropped.push(path);
    } else if (await isReadable(file, stats)) {
      found.files.set(path, stats.mode & 0o777);
      found.bytes += stats.size;
    }
  };
  for (let at = 0; at < paths.length; at += AT_ONCE) {
    await Promise.all(paths.slice(at, at + AT_ONCE).map(look));
    if (found.bytes > snapshotBytes) throw new NoSnapshotError('too_large');
  }
  return found;
}

async function isReadable(file: Buffer, { uid, mode }: Stats): Promise<boolean> {
  if (uid === process.getuid?.() && mode & 0o400) return true;
  return access(file, constants.R_OK).then(
    () => true,
    () => false,
  );
}
