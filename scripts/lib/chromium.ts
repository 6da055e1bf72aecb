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

function find(): string | undefined {
  const folders = (process.env['PATH'] ?? '').split(delimiter);
  return [
    HEADLESS_SHELL,
    ...NAMES.flatMap((name) => folders.map((folder) => join(folder, name))),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    chromium.executablePath(),
  ].find((path) => existsSync(path));
}

/** conda-forge has no Chromium, so it comes from the system's packages or from Playwright. */
function install(): string | undefined {
  if (!debianInstall('chromium-headless-shell'))
    attempt('playwright', 'install', '--no-shell', 'chromium');
  return find();
}

/** Sets `CHROME_BIN`, which Karma and Playwright read, to a Chromium that was found or installed. */
export function provideChromium(): void {
  process.env['CHROME_BIN'] ||=
    find() ??
    install() ??
    fail('The tests need Chromium. Install it (`apt install chromium`), or set CHROME_BIN.');
}
