import { chromium, expect, type Page } from '@playwright/test';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { App } from '../support/app.ts';
import { launchOptions } from '../support/chromium.ts';
import { GatewayProcess } from '../support/gateway-process.ts';
import { readStored, replaceStored } from '../support/saves.ts';
import { median, PHONE, reply, type Figure } from './measure.ts';
import { scratchFolder } from './seeded-store.ts';

const PASSES = 7;
const MESSAGES_PER_CONVERSATION = 100;

/** A message and a start, in browser profiles on disk that hold 1 MB and 80 MB. */
export async function webStorage(): Promise<Figure[]> {
  await using stack = new AsyncDisposableStack();
  const devices = [await deviceWith(1e6, stack), await deviceWith(80e6, stack)];
  const passes = devices.map(() => ({ bytes: [] as number[], ms: [] as number[] }));
  // They take turns, so that a busy spell hurts both.
  for (let pass = 0; pass < PASSES; pass++) {
    for (const [at, device] of devices.entries()) {
      const { ms, bytes } = await device.startAndSend();
      passes[at].ms.push(ms);
      passes[at].bytes.push(bytes);
    }
  }
  const [small, large] = passes.map(({ bytes, ms }) => ({
    kb: median(bytes) / 1000,
    ms: median(ms),
  }));
  return [
    {
      name: 'Bytes written for one message with 80 MB stored, against 1 MB',
      value: large.kb / small.kb,
      goal: 2,
      detail: `${large.kb | 0} KB against ${small.kb | 0}`,
    },
    {
      name: 'Start-up with 80 MB stored, against 1 MB',
      value: large.ms / small.ms,
      goal: 1.5,
      detail: `${large.ms | 0} ms against ${small.ms | 0}, with ${devices
        .map((each) => each.conversations)
        .reverse()
        .join(' and ')} conversations`,
    },
  ];
}

async function deviceWith(bytes: number, stack: AsyncDisposableStack) {
  const gateway = stack.use(await GatewayProcess.start([]));
  const { path } = stack.use(scratchFolder());
  const context = stack.use(
    await chromium.launchPersistentContext(join(path, 'profile'), { ...launchOptions, ...PHONE }),
  );
  await context.addInitScript(countWrites);
  const first = new App(await context.newPage());
  await first.pair(gateway.url, gateway.code);
  await exchange(first, 2);
  const url = first.page.url();

  await first.page.goto(`${gateway.url}info`);
  const file = join(path, 'app.db');
  writeFileSync(file, await readStored(first.page));
  const conversations = grow(file, bytes);
  await replaceStored(first.page, readFileSync(file));
  await first.page.close();

  let messages = 2;
  return {
    conversations,
    async startAndSend() {
      await using page = await context.newPage();
      await page.goto(url, { waitUntil: 'commit' });
      const ready = await page.waitForFunction(
        () =>
          document.querySelector('nav')?.textContent.includes('Filler') &&
          document.querySelector('main')?.textContent.includes('scripted demo agent') &&
          document.querySelector('textarea:read-write') &&
          performance.now(),
      );
      const before = await writtenWhenQuiet(page);
      await exchange(new App(page), (messages += 2));
      return {
        ms: Number(await ready.jsonValue()),
        bytes: (await writtenWhenQuiet(page)) - before,
      };
    },
  };
}

async function exchange(user: App, messages: number): Promise<void> {
  await user.send('Hello');
  await expect(user.messages).toHaveCount(messages);
  await expect(user.messages.last()).toContainText('scripted demo agent');
  await expect(user.stopButton).toBeHidden({ timeout: 30_000 });
  await writtenWhenQuiet(user.page);
}

/** Adds up all that the page hands to IndexedDB. */
function countWrites(): void {
  const put = IDBObjectStore.prototype.put;
  Object.assign(window, { written: 0 });
  IDBObjectStore.prototype.put = function (value, key) {
    (window as any).written += value.byteLength ?? JSON.stringify(value).length;
    return put.call(this, value, key);
  };
}

async function writtenWhenQuiet(page: Page): Promise<number> {
  for (let written = -1; ; await page.waitForTimeout(1000)) {
    if (written === (written = await page.evaluate(() => (window as any).written))) return written;
  }
}

/** Adds conversations one by one, as use would, so that their rows lie all over the file. */
function grow(file: string, bytes: number): number {
  using db = new DatabaseSync(file);
  db.exec('PRAGMA synchronous = OFF');
  const addConversation = db.prepare(
    `INSERT INTO conversations (id, server_id, protocol, title, updated_at, pinned, unread, deleted, has_earlier)
    SELECT ?, id, 'task', ?, ?, 0, 0, 0, 0 FROM servers`,
  );
  const addMessage = db.prepare(
    `INSERT INTO messages (conversation_id, id, ordinal, role, created_at, attachments, text, parts)
    VALUES (?, ?, ?, ?, 0, '[]', ?, '[]')`,
  );
  const texts = ['And what about the retry loop?', reply('mixed', 3)];
  let count = 0;
  for (; statSync(file).size < bytes; count++) {
    const id = crypto.randomUUID();
    db.exec('BEGIN');
    addConversation.run(id, `Filler ${count}`, count);
    for (let at = 0; at < MESSAGES_PER_CONVERSATION; at++)
      addMessage.run(id, crypto.randomUUID(), at, at % 2 ? 'assistant' : 'user', texts[at % 2]);
    db.exec('COMMIT');
  }
  return count;
}
