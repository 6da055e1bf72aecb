import { createHash } from 'node:crypto';
import {
  existsSync,
  globSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { compressFolder } from './compress.ts';
import { run } from './run.ts';
import { buildServiceWorker } from './service-worker.ts';

const INPUTS = ['src/**', 'public/**', 'angular.json', 'tsconfig{,.app}.json', 'package-lock.json'];
const STAMP = '.tools/web-build.sha256';

function hashInputs(): string {
  const hash = createHash('sha256');
  for (const file of globSync(INPUTS, { exclude: ['**/*.spec.ts', 'src/testing'] }).sort()) {
    if (statSync(file).isFile()) hash.update(file).update(readFileSync(file));
  }
  return hash.digest('hex');
}

/** Makes the production build in `www`, unless it is there and its inputs have not changed. */
export function buildWeb(): void {
  const inputs = hashInputs();
  const built = existsSync('www/index.html') && existsSync(STAMP) && readFileSync(STAMP, 'utf8');
  if (built === inputs) return;
  rmSync(STAMP, { force: true });
  run('ng', 'build');
  buildServiceWorker('www');
  compressFolder('www');
  mkdirSync('.tools', { recursive: true });
  writeFileSync(STAMP, inputs);
}
