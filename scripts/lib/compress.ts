import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';

/** Pictures and fonts are compressed already. */
const COMPRESSIBLE = '**/*.{html,js,css,json,webmanifest,svg,txt,wasm}';

/** Writes a Brotli copy beside each file, and a gzip one, which is all that a browser takes over plain HTTP. */
export function compressFolder(folder: string): void {
  for (const name of globSync(COMPRESSIBLE, { cwd: folder })) {
    const file = join(folder, name);
    const bytes = readFileSync(file);
    writeFileSync(`${file}.br`, brotliCompressSync(bytes));
    writeFileSync(`${file}.gz`, gzipSync(bytes, { level: 9 }));
  }
}
