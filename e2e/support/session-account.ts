import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import type { App } from './app.ts';
import type { ProxyOptions } from './faulty-proxy.ts';
import type { Phone } from './phone.ts';
import { readStored, replaceStored } from './saves.ts';

/**
 * Makes the gateway look like one from before it kept conversations. Only there does an account
 * that an older app had put on the session protocol stay on it.
 */
export const OLDER_GATEWAY: ProxyOptions = { hiddenFeatures: ['conversations'] };

const SHARE = `UPDATE servers SET protocol = 'session'`;

/** Puts a paired browser's account on the session protocol, as an older app could. */
export async function shareInBrowser({ page, composer }: App): Promise<void> {
  const route = page.url();
  // The app must not be running, or its next save would undo this.
  await page.goto(new URL('info', route).href);
  using folder = mkdtempDisposableSync(join(tmpdir(), 'holdfast-app-'));
  const file = join(folder.path, 'app.db');
  writeFileSync(file, await readStored(page));
  {
    using stored = new DatabaseSync(file);
    stored.exec(SHARE);
  }
  await replaceStored(page, readFileSync(file));
  await page.goto(route);
  await composer.waitFor();
}

/** The same, on the rig. */
export async function shareOnPhone(phone: Phone): Promise<void> {
  await phone.destroyPage();
  phone.plugins.database.exec(SHARE);
  await (await phone.launch()).composer.waitFor();
}
