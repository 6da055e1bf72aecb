import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { debianInstall } from './install.ts';
import { attempt, fail } from './run.ts';

/**
 * Debian's headless shell, which opens a page with much less work than the whole browser. Its
 * wrapper on the PATH does not pass on signals, so Karma would wait for it for ever.
 */
const HEADLESS_SHELL = '/usr/lib/chromium/chromium-headless-shell';
const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

function findWhole(): string | undefined {
  const folders = (process.env['PATH'] ?? '').split(delimiter);
  return [
    ...NAMES.flatMap((name) => folders.map((folder) => join(folder, name))),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    chromium.executablePath(),
  ].find((path) => existsSync(path));
}

/** conda-forge has no Chromium, so it comes from the system's packages or from Playwright. */
function install(): string | undefined {
  if (!debianInstall('chromium', 'chromium-headless-shell'))
    attempt('playwright', 'install', '--no-shell', 'chromium');
  return findWhole();
}

/**
 * Sets `CHROME_BIN`, which Karma and Playwright read, to a Chromium that was found or installed.
 * The headless shell has no notifications, so their tests read `WHOLE_CHROME_BIN` instead.
 */
export function provideChromium(): void {
  const { env } = process;
  const whole = (env['WHOLE_CHROME_BIN'] ||=
    env['CHROME_BIN'] ||
    findWhole() ||
    install() ||
    fail('The tests need Chromium. Install it (`apt install chromium`), or set CHROME_BIN.'));
  env['CHROME_BIN'] ||= existsSync(HEADLESS_SHELL) ? HEADLESS_SHELL : whole;
}
