import { isAbsolute, relative, sep } from 'node:path';

/** Whether `path` is `folder` or lies under it, taking both as they are written. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** Whether an edit in one of these folders can be an edit in the other. */
export function overlap(one: string, other: string): boolean {
  return isWithin(one, other) || isWithin(other, one);
}

/** A path under a folder as the wire has it. */
export function wirePath(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}

/** Some file systems ignore case, and Windows ignores final dots and spaces. */
export function isGitFolder(name: string): boolean {
  return /^\.git[. ]*$/i.test(name);
}
