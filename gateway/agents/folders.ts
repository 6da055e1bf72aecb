import { realpathSync, statSync } from 'node:fs';

export function missingFolderMessage(path: string): string {
  return `The folder ${path} is missing on the gateway's machine`;
}

/** The real path of a folder, or undefined when there is none. */
export function realFolder(path: string): string | undefined {
  try {
    return statSync(path).isDirectory() ? realpathSync(path) : undefined;
  } catch {
    return undefined;
  }
}
