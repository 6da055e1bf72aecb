import { BARE_TOKEN, serveBare } from '../support/bare-server.ts';
import { FaultyProxy } from '../support/faulty-proxy.ts';
import { expect, test } from '../support/fixtures.ts';
import { STATUS } from '../support/status.ts';

test('works with a server that has only POST /message', async ({
  visitor: app,
  agent,
  gateway,
}) => {
  await using server = await serveBare(agent);
  await using network = await FaultyProxy.start(() => server.url);
  // As a phone's keyboard and clipboard leave them.
  await app.enterAddress(gateway.url, ` ${network.url.toUpperCase().slice(0, -1)} `);
  await app.signIn(` ${BARE_TOKEN}\n`);

  // It has no cursors, so every reconnect repeats what the app already has.
  const run = await app.begin(agent, 'Work', 'One');
  network.cut();
  run.say(' two');
  await app.hurry(expect(app.arriving).toHaveText('One two'));
  await app.reload();
  run.finish(' three');
  await app.expectSettled('Work', 'One two three');

  const endless = await app.begin(agent, 'Go on', 'Going');
  await app.stopButton.click();
  await expect(app.text(STATUS.abandoned)).toBeVisible();
  await app.expectSettled('Work', 'One two three', 'Go on');
  expect(endless.state).toBe('running');
  expect(agent.prompts).toEqual(['Work', 'Go on']);
});
