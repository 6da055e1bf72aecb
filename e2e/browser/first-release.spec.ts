// The first release's own package, as `npm pack` made it at 2a2b3ab, against this checkout.
import { execFileSync } from 'node:child_process';
import { mkdtempDisposableSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { App } from '../support/app.ts';
import type { FaultyProxy } from '../support/faulty-proxy.ts';
import { expect, test as base } from '../support/fixtures.ts';
import { GatewayProcess } from '../support/gateway-process.ts';
import type { TestAgent } from '../support/test-agent.ts';

const test = base.extend<{ oldCli: string }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  async oldCli({}, use) {
    using folder = mkdtempDisposableSync(join(tmpdir(), 'holdfast-release-'));
    execFileSync('tar', ['-xzf', 'e2e/formats/holdfast-2a2b3ab.tgz', '-C', folder.path]);
    symlinkSync(resolve('node_modules'), join(folder.path, 'node_modules'));
    await use(join(folder.path, 'package/dist/gateway/holdfast.js'));
  },
  async gateway({ agentFlags, oldCli }, use) {
    await using gateway = await GatewayProcess.start(agentFlags, { cli: oldCli });
    await use(gateway);
  },
});

test.use({ agentKind: 'acp' });

/** A reply with a tool, a cut connection and an approval, and then a Stop. */
async function work(app: App, agent: TestAgent, network: FaultyProxy): Promise<void> {
  const run = await app.begin(agent, 'Work', 'Looking. ');
  run.tool({ id: 't', title: 'Read notes.md', status: 'completed', output: 'Notes' });
  network.cut();
  const answer = run.ask('Run the tests?');
  await app.hurry(app.button('Allow').click());
  expect(await answer).toBe('allow');
  run.finish('Done.');
  await expect(app.arriving).toHaveCount(0);
  await expect(app.replies.last()).toContainText(/Looking\..*Read notes\.md.*Done\./s);

  const endless = await app.begin(agent, 'Go on for ever', 'Going');
  await app.stopButton.click();
  await expect.poll(() => endless.state).toBe('cancelled');
  await expect(app.stopButton).toBeHidden();
}

for (const protocol of ['task', 'session']) {
  test(`its app works with this gateway, and this app then opens what it stored (${protocol})`, async ({
    app,
    agent,
    gateway,
    network,
  }) => {
    if (protocol === 'session') {
      await app.openServer();
      await app.page.getByRole('switch', { name: 'Share conversations between devices' }).check();
      await expect(app.text(/· Connected/)).toBeVisible();
      await app.newChat();
    }
    (await app.begin(agent, 'Before', 'Stored by ')).finish('the first release');
    await app.expectSettled('Before', 'Stored by the first release');

    // The page stays open, so it is still the old app.
    await gateway.restart();
    await app.hurry(work(app, agent, network));
    await expect(app.page.locator('jeep-sqlite')).toHaveCount(1);

    await app.reload();
    await expect(app.page.locator('jeep-sqlite')).toHaveCount(0);
    (await app.begin(agent, 'After', 'Still ')).finish('here');
    await expect(app.messages).toContainText([
      'Before',
      'Stored by the first release',
      'Work',
      'Done.',
      'Go on for ever',
      'After',
      'Still here',
    ]);
    await expect(app.rows).toHaveCount(1);
    expect(agent.prompts).toEqual(['Before', 'Work', 'Go on for ever', 'After']);
  });
}

test('this app works with its gateway, and goes on when that is upgraded', async ({
  visitor: app,
  other: desk,
  agent,
  gateway,
  network,
}) => {
  await app.page.route(
    ({ pathname }) => pathname === '/' || /\.\w+$/.test(pathname),
    (route) =>
      route.fulfill({
        path: join('www', new URL(route.request().url()).pathname.replace(/\/$/, 'index.html')),
      }),
  );
  expect((await gateway.get('info')).features).not.toContain('conversations');
  await app.pair(network.url, gateway.code);
  await expect(app.page.locator('jeep-sqlite')).toHaveCount(0);
  await work(app, agent, network);
  await app.rename('Renamed before the upgrade');

  await gateway.restart();
  await app.reload();
  await desk.pair(gateway.url, gateway.code);
  await app.hurry(desk.open('Renamed before the upgrade'));
  await expect(desk.messages).toContainText(['Work', 'Done.', 'Go on for ever']);
  expect(agent.prompts).toEqual(['Work', 'Go on for ever']);
});
