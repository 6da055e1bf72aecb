import { buildSync } from 'esbuild';
import { createHash } from 'node:crypto';
import { globSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';

/** What a page loads. The browser itself keeps the icons of an app that it has installed. */
const STORED = ['*.{js,css,svg,webmanifest}', 'icon-192.png', 'media/*'];

/** Bundles the service worker into a finished web build, with the list of that build's files. */
export function buildServiceWorker(folder: string): void {
  const files = globSync(STORED, { cwd: folder })
    .map((file) => file.replaceAll(sep, '/'))
    .sort();
  const hash = createHash('sha256');
  for (const file of ['index.html', ...files]) hash.update(readFileSync(join(folder, file)));
  buildSync({
    entryPoints: ['src/service-worker/main.ts'],
    outfile: join(folder, 'service-worker.js'),
    bundle: true,
    minify: true,
    define: { BUILD: JSON.stringify({ version: hash.digest('hex').slice(0, 16), files }) },
  });
}
