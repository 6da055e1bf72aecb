// `npm test` runs every suite. `npm test -- <suite> [arguments for its runner]` runs one.
import { provideChromium } from './lib/chromium.ts';
import { fail, run } from './lib/run.ts';
import { buildWeb } from './lib/web-build.ts';

function playwright(project: string, args: string[]): void {
  provideChromium();
  buildWeb();
  run('playwright', 'test', `--project=${project}`, ...args);
}

const SUITES: Record<string, (args: string[]) => void> = {
  gateway: (args) => run('node', '--test', ...(args.length ? args : ['gateway/**/*.test.ts'])),
  app: (args) => {
    provideChromium();
    run('ng', 'test', ...args);
  },
  support: (args) => run('node', '--test', ...args, 'e2e/support/*.test.ts'),
  scenarios: (args) => run('playwright', 'test', '--project=scenarios', ...args),
  browser: (args) => playwright('browser', args),
};

const [only, ...args] = process.argv.slice(2);
for (const name of only ? [only] : Object.keys(SUITES)) {
  const suite = SUITES[name] ?? fail(`Name one of: ${Object.keys(SUITES).join(', ')}.`);
  console.log(`\n== ${name} ==`);
  suite(args);
}
