import { expect, type Browser } from '@playwright/test';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { App } from '../support/app.ts';
import { alternately, PHONE, type Figure } from './measure.ts';
import { storeOf, TASKS_PER_CONVERSATION } from './seeded-store.ts';
import { serve, type Served } from './served.ts';

/** From the command to the answer of the first list, on each protocol. */
export async function gatewayStart(): Promise<Figure[]> {
  using small = await storeOf(2000);
  using large = await storeOf(20_000);
  const timeStart = async (data: string) => {
    const began = performance.now();
    await using gateway = await serve(data);
    const { conversations } = await gateway.client.json('conversations?since=0');
    const { data: sessions } = await gateway.client.json('api/v1/sessions');
    expect(Math.min(conversations.length, sessions.length)).toBeGreaterThanOrEqual(200);
    return performance.now() - began;
  };
  const [few, many] = await alternately(
    () => timeStart(small.path),
    () => timeStart(large.path),
  );
  const megabytes = statSync(join(large.path, 'gateway.db')).size / 1e6;
  return [
    {
      name: 'Gateway start and first list with 20,000 tasks, against 2,000',
      value: many / few,
      goal: 1.5,
      detail: `${many | 0} ms against ${few | 0}; the store has ${megabytes | 0} MB`,
    },
  ];
}

/** From a reload to a list with rows and a composer that takes text, on a device that has synced. */
export async function appStart(chromium: Browser): Promise<Figure[]> {
  using small = await storeOf(200 * TASKS_PER_CONVERSATION);
  using large = await storeOf(2000 * TASKS_PER_CONVERSATION);
  await using smallGateway = await serve(small.path);
  await using largeGateway = await serve(large.path);
  await using contexts = new AsyncDisposableStack();

  const synced = async (gateway: Served, conversations: number) => {
    const context = contexts.use(await chromium.newContext(PHONE));
    const user = new App(await context.newPage());
    let lastRequestAt = Date.now();
    user.page.on('request', () => (lastRequestAt = Date.now()));
    await user.pair(gateway.url, gateway.code);
    await expect.poll(() => Date.now() - lastRequestAt, { timeout: 600_000 }).toBeGreaterThan(5000);
    const url = user.page.url();
    await user.page.close();

    // The conversation that was used last is listed last, so its row proves that all have come.
    const newest = `Task ${conversations - 1}:`;
    return async () => {
      await using page = await context.newPage();
      await page.goto(url, { waitUntil: 'commit' });
      const ready = await page.waitForFunction(
        (title) =>
          document.querySelector('nav')?.textContent.includes(title) &&
          document.querySelector('textarea:read-write') &&
          performance.now(),
        newest,
        { timeout: 120_000 },
      );
      return Number(await ready.jsonValue());
    };
  };
  const [few, many] = await alternately(
    await synced(smallGateway, 200),
    await synced(largeGateway, 2000),
  );
  return [
    {
      name: 'App start with 2,000 conversations, against 200',
      value: many / few,
      goal: 1.5,
      detail: `${many | 0} ms against ${few | 0}`,
    },
  ];
}
