// `npm test` runs every suite. `npm test -- <suite> [arguments for its runner]` runs one.
import { resolve } from 'node:path';
import { buildRig, linkResources, maven } from './lib/android.ts';
import { provideChromium } from './lib/chromium.ts';
import { provide } from './lib/install.ts';
import { fail, run } from './lib/run.ts';
import { buildWeb } from './lib/web-build.ts';

const [only, ...args] = process.argv.slice(2);

// Nearly every test starts a gateway, and compiling its modules is a third of that.
process.env['NODE_COMPILE_CACHE'] ??= resolve('.tools/compile-cache');

function playwright(project: string): void {
  provideChromium();
  buildWeb();
  // In a full run, the Android suite has already built the rig.
  if (only) buildRig();
  run('playwright', 'test', `--project=${project}`, ...args);
}

const SUITES: Record<string, () => void> = {
  gateway() {
    run(
      'node',
      '--test',
      '--test-concurrency=2',
      ...(args.length ? args : ['{gateway,src/protocol,e2e/support}/**/*.test.ts']),
    );
  },
  app() {
    provideChromium();
    run('ng', 'test', ...args);
  },
  android() {
    linkResources();
    maven('--quiet', '-pl', 'core', 'fmt:check');
    maven('--quiet', '--non-recursive', 'checkstyle:check');
    maven('test', ...args);
  },
  scenarios: () => playwright('scenarios'),
  browser() {
    provide('rg', { debian: 'ripgrep', conda: 'ripgrep' });
    provide('nginx', { debian: 'nginx-light', conda: 'nginx' });
    playwright('browser');
  },
  rig: () => playwright('rig'),
  chaos() {
    provideChromium();
    buildWeb();
    if (only) buildRig();
    run('node', 'e2e/chaos/main.ts', '--seed=1', '--tasks=60');
  },
  release() {
    provide('actionlint', { conda: 'actionlint' });
    buildWeb();
    run('node', '--test', ...args, 'e2e/release/*.test.ts');
  },
};

for (const name of only ? [only] : Object.keys(SUITES)) {
  const suite = SUITES[name] ?? fail(`Name one of: ${Object.keys(SUITES).join(', ')}.`);
  console.log(`\n== ${name} ==`);
  suite();
}
