import { hash } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { sizeOfFolder } from '../../files/folder-size.ts';
import { GATEWAY_LIMITS } from '../../limits.ts';
import { Shadow } from './shadow.ts';

/** The shadow of each folder that tasks run in, and their share of the disk. */
export class Shadows {
  readonly #data: string;
  readonly #root: string;
  readonly #closed: AbortSignal;
  readonly #byName = new Map<string, Shadow>();

  constructor(data: string, closed: AbortSignal) {
    this.#data = data;
    this.#root = join(data, 'snapshots');
    this.#closed = closed;
  }

  of(folder: string): Shadow {
    return this.#named(nameOf(folder), folder);
  }

  /** Keeps the shadows of `folders`, the most wanted first and as many as fit, and compacts them. */
  async sweep(folders: readonly string[]): Promise<void> {
    const unwanted = new Set(await readdir(this.#root).catch(() => []));
    let bytes = 0;
    for (const folder of folders) {
      const name = nameOf(folder);
      if (!unwanted.has(name)) continue;
      const shadow = this.of(folder);
      if (shadow.grownBytes > 0) await shadow.compact().catch(() => shadow.discard());
      bytes += await sizeOfFolder(join(this.#root, name));
      if (bytes <= GATEWAY_LIMITS.shadowBytes) unwanted.delete(name);
    }
    for (const name of unwanted) await this.#named(name).discard();
  }

  #named(name: string, folder = ''): Shadow {
    const known = this.#byName.get(name);
    if (known) return known;
    const gitDir = join(this.#root, name);
    const shadow = new Shadow({ folder, gitDir, data: this.#data, closed: this.#closed });
    if (folder) this.#byName.set(name, shadow);
    return shadow;
  }
}

function nameOf(folder: string): string {
  return hash('sha256', folder).slice(0, 32);
}
