import { defineConfig } from '@playwright/test';
import { launchOptions } from './e2e/support/chromium.ts';

/** `npm test` makes the builds that these tests need. */
export default defineConfig({
  fullyParallel: true,
  workers: 2,
  // A test that passes on its second try has found a bug.
  retries: 0,
  forbidOnly: Boolean(process.env['CI']),
  // Tests wait for conditions, so these limits cost time only when one fails.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
  // A worker's download would slow every test, and hide requests from `page.route`. Its own tests allow it.
  use: { launchOptions, locale: 'en-US', serviceWorkers: 'block' },
  projects: ['scenarios', 'browser', 'rig'].map((name) => ({ name, testDir: `e2e/${name}` })),
});
