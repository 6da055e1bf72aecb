import { FaultyProxy } from '../support/faulty-proxy.ts';
import { expect, test } from '../support/fixtures.ts';
import { GatewayProcess } from '../support/gateway-process.ts';

test('moves conversations, a running task and an unsent message to the gateway’s new address', async ({
  visitor: app,
  agent,
  agentFlags,
}) => {
  await using network = await FaultyProxy.start(() => gateway.url);
  await using moved = await FaultyProxy.start(() => gateway.url);
  await using gateway: GatewayProcess = await GatewayProcess.start([
    ...agentFlags,
    '--allow-origin',
    network.url,
  ]);
  await app.pair(network.url, gateway.code);
  const run = await app.begin(agent, 'Work', 'Half');
  network.down();
  await app.send('Unsent');
  await app.enterAddress(network.url, moved.url);
  await app.signIn(await gateway.newCode());
  await app.button(/^Move/).click();

  await app.open('Work');
  run.finish(' done');
  (await agent.run('Unsent')).finish('Sent');
  await app.expectSettled('Work', 'Half done', 'Unsent', 'Sent');
  await app.reload();
  await expect(app.rows).toHaveCount(1);
  await app.page.getByRole('link', { name: 'Settings' }).click();
  await expect(app.page.getByRole('main').getByRole('link', { name: /127\.0\.0\.1/ })).toHaveCount(
    1,
  );
  expect(agent.prompts).toEqual(['Work', 'Unsent']);
});
