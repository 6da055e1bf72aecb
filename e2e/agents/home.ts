import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import type { OfflineSetup } from './offline-setups.ts';

/** Writes a file, and the folders above it. */
export function write(path: string, content: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** Fills an empty home folder with an agent's settings, and returns the agent's whole environment. */
export function furnishHome(home: string, { env, files }: OfflineSetup): Record<string, string> {
  const temporary = join(home, 'tmp');
  mkdirSync(temporary, { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    write(join(home, path), typeof content === 'string' ? content : JSON.stringify(content));
  }
  const PATH = [dirname(process.execPath), process.env['PATH']].join(delimiter);
  return { PATH, HOME: home, TMPDIR: temporary, SHELL: '/bin/bash', LANG: 'C.UTF-8', ...env };
}
