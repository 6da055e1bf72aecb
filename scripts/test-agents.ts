// `npm run test:agents -- [arguments for Playwright]`: five real agents, driven through the app.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { provideChromium } from './lib/chromium.ts';
import { provide } from './lib/install.ts';
import { attempt, fail, run } from './lib/run.ts';
import { buildWeb } from './lib/web-build.ts';

const INSTALLED = 'e2e/agents/installed';
const OFFLINE = 'e2e/agents/offline.sh';

/** Installs the agents, unless they are there and their lockfile has not changed. */
function provideAgents(): void {
  const wanted = readFileSync(`${INSTALLED}/package-lock.json`);
  const stamp = `${INSTALLED}/node_modules/.installed-from`;
  if (existsSync(stamp) && readFileSync(stamp).equals(wanted)) return;
  console.error(`Installing the five agents into ${INSTALLED}. They take 1.5 GB.`);
  run('npm', 'ci', '--prefix', INSTALLED, '--no-audit', '--no-fund');
  writeFileSync(stamp, wanted);
}

if (!attempt(OFFLINE, 'true')) {
  fail('These tests need Linux, `unshare` and `ip`, and the right to make a network namespace.');
}
provideAgents();
provide('rg', { debian: 'ripgrep', conda: 'ripgrep' });
provideChromium();
buildWeb();
run(OFFLINE, 'playwright', 'test', '--config=e2e/agents', ...process.argv.slice(2));
