export const MODES = {
  file: '100644',
  executable: '100755',
  link: '120000',
  submodule: '160000',
  /** Not one of git's. The file is too large to keep, and its `oid` only tells if it has changed. */
  large: 'large',
} as const;

/** A file at one moment. */
export interface FileState {
  readonly mode: string;
  readonly oid: string;
  /** Git keeps only the executable bit, so other permissions than 644 and 755 are kept here. */
  readonly permissions?: number;
}

/** What became of one path. A side is absent if there was no file. */
export interface FileChange {
  readonly path: string;
  readonly before?: FileState;
  readonly after?: FileState;
  /** It looks new, but the file is older than the task. It was ignored, or was moved here. */
  readonly older?: boolean;
}

export function isSameState(one?: FileState, other?: FileState): boolean {
  return one?.mode === other?.mode && one?.oid === other?.oid;
}

/** Whether the gateway has this state's bytes. */
export function hasBytes({ mode }: FileState): boolean {
  return mode !== MODES.submodule && mode !== MODES.large;
}

/** The mode that git gives a regular file with these permissions. */
export function modeOf(permissions: number): string {
  return permissions & 0o100 ? MODES.executable : MODES.file;
}

/** The permissions that a regular file's mode stands for. */
export function usualPermissions(mode: string): number {
  return mode === MODES.executable ? 0o755 : 0o644;
}
