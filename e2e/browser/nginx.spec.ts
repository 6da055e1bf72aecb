import { launchOptions } from '../support/chromium.ts';
import { expect, test } from '../support/fixtures.ts';
import { startNginx } from '../support/nginx.ts';
import { STATUS } from '../support/status.ts';

test.use({
  agentKind: 'acp',
  serviceWorkers: 'allow',
  ignoreHTTPSErrors: true,
  // Chromium installs no worker from a site whose certificate only the page has been told to accept.
  launchOptions: { ...launchOptions, args: [...launchOptions.args, '--ignore-certificate-errors'] },
});

test('works behind the manual’s nginx block, under a prefix with TLS, on both protocols', async ({
  visitor: app,
  agent,
  gateway,
}) => {
  await using nginx = await startNginx(gateway);
  await app.pair(nginx.url, gateway.code);
  await app.expectInstalled();
  const fromWorker: string[] = [];
  app.page.on('response', (each) => each.fromServiceWorker() && fromWorker.push(each.url()));
  for (const protocol of ['task', 'session']) {
    if (protocol === 'session') await app.share();
    await app.attach({ name: 'big.bin', mimeType: '', buffer: Buffer.alloc(2_000_000) });
    const run = await app.begin(agent, protocol, 'Live');
    await app.reload();
    run.say(' text');
    await expect(app.arriving).toHaveText('Live text');
    await app.stopButton.click();
    await expect(app.text(STATUS.stopped)).toBeVisible();
  }
  expect(agent.prompts).toEqual(['task', 'session']);
  const isFile = (url: string) => /\/holdfast\/((media\/)?[\w-]+\.\w+)?(#|$)/.test(url);
  expect(fromWorker.length).toBeGreaterThan(0);
  expect(fromWorker.filter((url) => !isFile(url))).toEqual([]);
});

test('opens with its server gone, and queues a message, a Stop and an answer', async ({
  visitor: app,
  agent,
  gateway,
}) => {
  await using nginx = await startNginx(gateway);
  await app.pair(nginx.url, gateway.code);
  const stopped = await app.begin(agent, 'Stop me', 'Half');
  await app.newChat();
  const asking = await app.begin(agent, 'Ask me', 'One moment');
  const answer = asking.ask('Delete old logs');
  await expect(app.button('Allow')).toBeVisible();
  await app.expectInstalled();
  const devtools = await app.page.context().newCDPSession(app.page);
  const { errors, url } = await devtools.send('Page.getAppManifest');
  expect([errors, url]).toEqual([[], `${nginx.url}/manifest.webmanifest`]);

  await nginx.stop();
  await devtools.send('Network.clearBrowserCache');
  await app.reload();
  await app.button('Allow').click();
  await app.open('Stop me');
  await app.stop();
  await app.newChat();
  await app.send('Later');
  await app.reload();
  await expect(app.rows).toHaveCount(3);

  await nginx.start();
  expect(await app.hurry(answer)).toBe('allow');
  await app.hurry(expect.poll(() => stopped.state).toBe('cancelled'));
  (await app.hurry(agent.run('Later'))).finish('```js\nlet a;\n```');
  await expect(app.arriving).toHaveCount(0);
  await expect(app.stopButton).toBeHidden();
  expect(agent.prompts).toEqual(['Stop me', 'Ask me', 'Later']);

  // Now nginx answers, with 502.
  await gateway.kill();
  await devtools.send('Network.clearBrowserCache');
  await app.reload();
  await expect(app.replies.locator('.hljs-keyword')).toHaveText('let');
});
