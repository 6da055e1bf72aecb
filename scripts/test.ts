// `npm test` runs every suite. `npm test -- <suite> [arguments for its runner]` runs one.
import { resolve } from 'node:path';
import { buildRig, linkResources, maven, provideJdk } from './lib/android.ts';
import { provideChromium } from './lib/chromium.ts';
import { provide } from './lib/install.ts';
import { runLanes, type Step } from './lib/lanes.ts';
import { fail, run } from './lib/run.ts';
import { buildWeb } from './lib/web-build.ts';

const [only, ...args] = process.argv.slice(2);

// Nearly every test starts a gateway, and compiling its modules is a third of that.
process.env['NODE_COMPILE_CACHE'] ??= resolve('.tools/compile-cache');

/** In a full run, one process builds the app and the rig for all the suites. */
const BUILT = 'HOLDFAST_BUILT';

function provideProduct(): void {
  provideChromium();
  if (process.env[BUILT]) return;
  buildWeb();
  buildRig();
}

function provideServers(): void {
  provide('rg', { debian: 'ripgrep', conda: 'ripgrep' });
  provide('nginx', { debian: 'nginx-light', conda: 'nginx' });
  provide('ntfy', { conda: 'ntfy' });
}

function playwright(project: string): void {
  provideProduct();
  run('playwright', 'test', `--project=${project}`, `--output=test-results/${project}`, ...args);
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
    provideServers();
    playwright('browser');
  },
  rig() {
    provideServers();
    playwright('rig');
  },
  chaos() {
    provideProduct();
    run('node', 'e2e/chaos/main.ts', '--seed=1', '--tasks=60');
  },
  simulation: () => run('node', '--test', ...args, 'e2e/simulation/*.test.ts'),
  release() {
    provide('actionlint', { conda: 'actionlint' });
    buildWeb();
    run('node', '--test', ...args, 'e2e/release/*.test.ts');
  },
};

/** Tests spend much of their time waiting, so two suites at once take little longer than one. */
async function runAll(): Promise<void> {
  const suite = (name: string): Step => [name, 'node', import.meta.filename, name];
  // The system's installer takes one job at a time.
  provideChromium();
  provideServers();
  provideJdk();
  await runLanes(
    [suite('android'), suite('simulation')],
    [['build', 'node', 'scripts/build.ts'], suite('app'), suite('gateway')],
  );
  process.env[BUILT] = '1';
  await runLanes([suite('browser')], ['chaos', 'rig', 'scenarios', 'release'].map(suite));
}

if (only === undefined) await runAll();
else (SUITES[only] ?? fail(`Name one of: ${Object.keys(SUITES).join(', ')}.`))();
