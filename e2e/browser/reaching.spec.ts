import { createServer } from 'node:http';
import { FaultyProxy } from '../support/faulty-proxy.ts';
import { expect, test } from '../support/fixtures.ts';
import { GatewayProcess } from '../support/gateway-process.ts';
import { freePort, listen } from '../support/loopback.ts';

test('tells apart why an address does not work, and gives the next step', async ({
  visitor: app,
  gateway,
  network,
  context,
}) => {
  const expectCause = async (address: string, cause: string | RegExp) => {
    await app.page.getByRole('textbox', { name: 'Server address' }).fill(address);
    await app.button('Continue').click();
    await expect(app.page.getByRole('alert')).toContainText(cause);
  };
  await using stranger = await listen(
    createServer((_, response) =>
      response
        .writeHead(200, {
          'content-type': 'text/html',
          'access-control-allow-origin': '*',
          'access-control-allow-headers': '*',
        })
        .end('<title>Grafana</title>'),
    ),
  );
  await app.page.goto(`${network.url}#/connect`);
  await expectCause(`127.0.0.1: ${await freePort()}`, 'Check that it is running');
  await expectCause(gateway.url, `--allow-origin ${new URL(network.url).origin}`);
  await expectCause(gateway.url.replace('http', 'https'), 'does not speak HTTPS');
  await expectCause(stranger.url, /not a supported server. Check the port/);
  for (const [fault, cause] of [
    [{ kind: 'login-page' }, /login page.*Extra headers/],
    [{ kind: 'status', status: 401, body: '<h1>401 Authorization Required</h1>' }, 'login page'],
    [{ kind: 'status', status: 502 }, 'the server behind it did not'],
  ] as const) {
    network.inject(fault);
    await expectCause(network.url, cause);
    network.heal();
  }
  await context.setOffline(true);
  await app.page.waitForFunction(() => !navigator.onLine);
  await expectCause('https://desk.invalid', 'has no network');
});

test('changes a server’s address, and keeps its conversations', async ({
  visitor: app,
  agent,
  agentFlags,
}) => {
  await using network = await FaultyProxy.start(() => gateway.url);
  await using gateway: GatewayProcess = await GatewayProcess.start([
    ...agentFlags,
    '--allow-origin',
    network.url,
  ]);
  await app.pair(network.url, gateway.code);
  const run = await app.begin(agent, 'Work', 'Half');
  network.down();
  await app.openServer();
  await app.page.getByRole('link', { name: 'Change the address' }).click();
  await app.page
    .getByRole('textbox', { name: 'Server address' })
    .fill(`${gateway.url}#pair=${await gateway.newCode()}`);
  await app.button('Continue').click();
  await app.button('Connect').click();
  await expect(app.composer).toBeEditable();
  await expect(app.row('Work')).toContainText(new URL(gateway.url).host);
  await app.open('Work');
  run.finish(' done');
  await app.expectSettled('Work', 'Half done');
});
