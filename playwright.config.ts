import { defineConfig } from '@playwright/test';

const chromium = {
  launchOptions: {
    executablePath: process.env['CHROME_BIN'],
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      // A name for loopback that is not a secure context, as a gateway on a LAN is not.
      '--host-resolver-rules=MAP gateway.lan 127.0.0.1',
    ],
  },
  locale: 'en-US',
};

/** The browser tests open the production build, so `www/` must be up to date. */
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
  projects: [
    { name: 'scenarios', testDir: 'e2e/scenarios' },
    {
      name: 'browser',
      testDir: 'e2e',
      testMatch: '**/e2e/{browser,ui}/**/*.spec.ts',
      use: chromium,
    },
    { name: 'rig', testDir: 'e2e/rig', use: chromium },
  ],
  testMatch: '**/*.spec.ts',
});
