import type { NoSnapshot } from '../../../src/protocol/change-summary.ts';

/**
 * A folder at one moment. Its paths start at the root of the working tree, and hold one byte in
 * each character, since a file's name need not be UTF-8.
 */
export interface Snapshot {
  readonly tree: string;
  readonly takenAt: number;
  /** The size and the time of each file that is too large for the tree. */
  readonly large: ReadonlyMap<string, string>;
  /** The permissions of the files that have neither 644 nor 755. */
  readonly permissions: ReadonlyMap<string, number>;
}

/** A folder cannot have a snapshot, for a reason that the user is told. */
export class NoSnapshotError extends Error {
  readonly reason: NoSnapshot;

  constructor(reason: NoSnapshot) {
    super(`No snapshot: ${reason}`);
    this.reason = reason;
  }
}

export function encodeSnapshot({ large, permissions, ...rest }: Snapshot): string {
  return JSON.stringify({ ...rest, large: [...large], permissions: [...permissions] });
}

export function decodeSnapshot(json: string): Snapshot {
  const { large, permissions, ...rest } = JSON.parse(json);
  return { ...rest, large: new Map(large), permissions: new Map(permissions) };
}

/** A snapshot's path as the file system takes it. */
export function diskPath(top: string, path: string): Buffer {
  return Buffer.concat([Buffer.from(`${top}/`), Buffer.from(path, 'latin1')]);
}

/** Paths as the input of a command with `-z --stdin`. */
export function pathList(paths: readonly string[]): Buffer {
  return Buffer.from(paths.map((path) => `${path}\0`).join(''), 'latin1');
}
