// What `npm pack` and an install from git run: it compiles the gateway into `dist`, beside the web
// build, because Node does not run TypeScript from `node_modules`.
import { cpSync, rmSync } from 'node:fs';
import { run } from './lib/run.ts';
import { buildWeb } from './lib/web-build.ts';

buildWeb();
rmSync('dist', { recursive: true, force: true });
run('tsc', '-p', 'tsconfig.package.json');
cpSync('www', 'dist/www', { recursive: true });
