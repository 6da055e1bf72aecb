import { chromium, type Browser } from '@playwright/test';

/** Chromium with none of its own traffic. */
export const launchOptions = {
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
};

/** For the scripts that drive the app outside the test runner. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch(launchOptions);
}
