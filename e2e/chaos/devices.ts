import { expect, type BrowserContext } from '@playwright/test';
import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { App } from '../support/app.ts';
import { freeze } from '../support/freeze.ts';
import { Phone } from '../support/phone.ts';
import { readStored } from '../support/saves.ts';
import type { Violation } from './violation.ts';
import type { Random } from './random.ts';

export type DeviceKind = 'rig' | 'browser';

/** A phone or a browser, as the campaign abuses it. */
export interface Device extends AsyncDisposable {
  readonly kind: DeviceKind;
  readonly app: App;
  /** The rig, where there is one. */
  readonly phone?: Phone;
  /** Brings the app to the front, starting it if need be. */
  wake(): Promise<void>;
  pair(url: string, code: string): Promise<void>;
  /** Puts its account on the session protocol. */
  share(): Promise<void>;
  setOnline(online: boolean): Promise<void>;
  failWrites(fail: boolean): Promise<void>;
  /** Lets this much time pass for the host at once. */
  skip(ms: number): Promise<void>;
  /** What can happen to it, by name. `kill` is the worst. */
  readonly faults: Record<string, () => Promise<unknown>> & { kill(): Promise<unknown> };
  heal(): Promise<void>;
  /** Looks into its database, as that is stored. It must be awake. */
  read<T>(look: (stored: DatabaseSync) => T): Promise<T>;
}

/** A device's stored row of a conversation, if it has one. */
export function storedRow(device: Device, id: string): Promise<any> {
  return device.read((stored) =>
    stored.prepare('SELECT * FROM conversations WHERE id = ?').get(id),
  );
}

async function rig(
  context: BrowserContext,
  random: Random,
  violations: Violation[],
  web?: string,
): Promise<Device> {
  const phone = await Phone.start(context, web);
  const { host, plugins } = phone;
  const tell = async (...args: Parameters<typeof host.tell>) =>
    void (host.alive && (await host.tell(...args)));
  phone.intercept = async (method, { serverId, through }) => {
    if (method !== 'acknowledge') return undefined;
    const stored = plugins.database
      .prepare('SELECT * FROM journal_positions WHERE server_id = ?')
      .get(serverId);
    if (stored?.['epoch'] !== through.epoch || stored?.['seq'] !== through.seq)
      violations.push(['lost', 'acknowledged what was not stored']);
    return undefined;
  };
  return {
    kind: 'rig',
    phone,
    get app() {
      return phone.app;
    },
    wake: async () =>
      void (phone.app.page.isClosed()
        ? await phone.launch()
        : phone.inForeground || (await phone.foreground())),
    pair: (url, code) => phone.pair(url, code),
    share: () => phone.share(),
    setOnline: (online) => phone.setOnline(online),
    failWrites: async (fail) => void (plugins.writesFail = fail),
    skip: (ms) => tell('skip', ms),
    faults: {
      freeze: async () => phone.inForeground && phone.background(),
      destroy: () => phone.destroyPage(),
      kill: () => phone.kill(),
      timeout: () => tell('timeout'),
      fillDisk: () => tell('diskFull', true),
      jumpClock: () => tell('jumpClock', (random.below(96) - 48) * 3_600_000),
      tearJournal: () => phone.tearJournal(random.below(100) / 100),
    },
    heal: () => tell('diskFull', false),
    read: async (look) => look(plugins.database),
    [Symbol.asyncDispose]: () => phone[Symbol.asyncDispose](),
  };
}

async function browser(context: BrowserContext, random: Random): Promise<Device> {
  await context.clock.install();
  await context.addInitScript(() => {
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (...args) {
      if ((window as any).writesFail) throw new DOMException('Full', 'QuotaExceededError');
      return put.apply(this, args);
    };
  });
  let app = new App(await context.newPage());
  let home = '';
  let thaw: (() => Promise<void>) | undefined;
  const awake = () => !thaw && !app.page.isClosed();
  const close = async () => {
    thaw = undefined;
    await app.page.close();
  };
  const device: Device = {
    kind: 'browser',
    get app() {
      return app;
    },
    async wake() {
      await thaw?.();
      thaw = undefined;
      if (!app.page.isClosed()) return;
      app = new App(await context.newPage());
      await app.page.goto(home);
    },
    pair: (url, code) => app.pair((home = url), code),
    // Outside the test runner its steps get five seconds each, which a busy machine can miss.
    share: () => expect(() => app.share()).toPass({ timeout: 120_000 }),
    // The proxy takes the network away. The browser's own switch would take the app's files with it.
    setOnline: async (online) =>
      void (
        online &&
        awake() &&
        (await app.page.evaluate(() => dispatchEvent(new Event('online'))))
      ),
    failWrites: async (writesFail) =>
      void (
        awake() &&
        (await app.page.evaluate((flags) => void Object.assign(window, flags), { writesFail }))
      ),
    skip: async (ms) => void (awake() && (await context.clock.fastForward(ms))),
    faults: {
      freeze: async () => awake() && (thaw = await freeze(app.page)),
      reload: async () => awake() && app.page.reload(),
      kill: close,
      async jumpClock() {
        const shift = (random.below(96) - 48) * 3_600_000;
        if (awake()) await context.clock.setSystemTime(Date.now() + shift);
      },
    },
    heal: async () => undefined,
    async read(look) {
      using folder = mkdtempDisposableSync(join(tmpdir(), 'holdfast-app-'));
      writeFileSync(join(folder.path, 'app.db'), await readStored(app.page));
      using stored = new DatabaseSync(join(folder.path, 'app.db'));
      return look(stored);
    },
    [Symbol.asyncDispose]: close,
  };
  return device;
}

export const DEVICES = { rig, browser };
