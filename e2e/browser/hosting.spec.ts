import { ANSWER, CANCEL, MESSAGE, UPLOAD } from '../support/faults.ts';
import { FaultyProxy } from '../support/faulty-proxy.ts';
import { expect, test } from '../support/fixtures.ts';
import type { App } from '../support/app.ts';
import type { TestAgent } from '../support/test-agent.ts';
import { STATUS } from '../support/status.ts';

test.use({ agentKind: 'acp' });

/** Uploads, submits, answers, reloads and stops. */
async function useEveryRoute(app: App, agent: TestAgent, network: FaultyProxy) {
  await app.attach({ name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('Notes') });
  const run = await app.begin(agent, 'Work', 'Half');
  expect(String(run.files[0].bytes)).toBe('Notes');
  const answer = run.ask('Go on?');
  await app.reload();
  await app.button('Allow').click();
  expect(await answer).toBe('allow');
  await app.stopButton.click();
  await expect(app.text(STATUS.stopped)).toBeVisible();

  expect(agent.prompts).toEqual(['Work']);
  for (const route of [UPLOAD, MESSAGE, ANSWER, CANCEL]) {
    expect(network.requests(route)).not.toEqual([]);
  }
}

test.describe('served under a path prefix', () => {
  test.use({ proxyOptions: { prefix: '/agents/home' } });

  test('works over plain HTTP, where the page is no secure context', async ({
    visitor: app,
    agent,
    gateway,
    network,
  }) => {
    await app.pair(network.url.replace('127.0.0.1', 'gateway.lan'), gateway.code);
    expect(await app.page.evaluate(() => isSecureContext)).toBe(false);
    await useEveryRoute(app, agent, network);
  });
});

test.describe('behind a proxy that wants a header of its own', () => {
  test.use({ proxyOptions: { prefix: '/agents/home', requiredHeaders: { 'X-Access': 'Key 1' } } });

  test('sends it with every request, given the address without its final slash', async ({
    visitor: app,
    agent,
    gateway,
    network,
  }) => {
    await app.enterAddress(network.url, network.url.slice(0, -1), 'X-Access: Key 1');
    await app.signIn(gateway.code);
    await useEveryRoute(app, agent, network);
    expect(network.log.filter(({ headers }) => headers['x-access'] !== 'Key 1')).toEqual([]);
  });
});
