import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';

/** The bytes of all the files under a folder. What goes away meanwhile counts as nothing. */
export async function sizeOfFolder(folder: string): Promise<number> {
  let bytes = 0;
  for (const name of await readdir(folder, { recursive: true }).catch(() => [])) {
    bytes += (await lstat(join(folder, name)).catch(() => undefined))?.size ?? 0;
  }
  return bytes;
}
