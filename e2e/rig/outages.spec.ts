import { EVENTS, MESSAGE } from '../support/faults.ts';
import { STATUS } from '../support/status.ts';
import { expect, expectAtRest, notice, test } from './fixtures.ts';

const TUNNEL_DOWN = { kind: 'status', status: 404, body: { error: 'not found' } } as const;

test('delivers a Stop that met a tunnel’s 404, after a kill, and keeps the text', async ({
  phone,
  agent,
  network,
}) => {
  const run = await phone.app.begin(agent, 'Work', 'Half');
  const route = new URL(phone.app.page.url()).hash;
  const outage = network.inject(TUNNEL_DOWN);
  await phone.app.stopButton.click();
  await expect(phone.app.text('as soon as it can be reached')).toBeVisible();
  await phone.kill();
  await expect((await phone.launch(route)).text(STATUS.stopping)).toBeVisible();
  expect(run.state).toBe('running');

  outage.lift();
  await phone.hurry(expect(phone.app.text(STATUS.stopped)).toBeVisible());
  await expect(phone.app.text('Half')).toBeVisible();
  await expect.poll(() => run.state).toBe('cancelled');
  await expectAtRest(phone);
});

test('announces the reply to a pocketed phone once a tunnel is back', async ({
  phone,
  agent,
  network,
}) => {
  const run = await phone.app.begin(agent, 'Work', 'Half');
  await phone.background();
  const outage = network.inject(TUNNEL_DOWN, { on: EVENTS });
  network.cut();
  await phone.hurry(expect.poll(() => outage.hits).toBeGreaterThan(0));
  run.finish(' done');
  outage.lift();
  expect(await phone.hurry(notice(phone), 4000)).toMatchObject({ preview: 'Half done' });
});

test('runs a message that was refused while the page was dead only after Retry', async ({
  phone,
  agent,
  network,
}) => {
  await phone.setOnline(false);
  await phone.app.send('Work');
  const route = new URL(phone.app.page.url()).hash;
  await phone.destroyPage();
  network.inject(TUNNEL_DOWN, { on: MESSAGE, times: 1 });
  await phone.setOnline(true);
  expect(await notice(phone)).toMatchObject({ reason: 'NEEDS_ATTENTION' });
  await phone.kill();

  agent.echo();
  const app = await phone.launch(route);
  await expect(app.button('Retry')).toBeVisible();
  expect(network.requests(MESSAGE)).toHaveLength(1);
  await app.button('Retry').click();
  await app.expectSettled('Work', 'Re: Work');
});

test('reaches a gateway on loopback while Android reports no network', async ({ phone, agent }) => {
  const run = await phone.app.begin(agent, 'Work', 'Half');
  await phone.setOnline(false, { loopback: true });
  run.finish(' done');
  (await phone.app.begin(agent, 'More', 'Also')).finish();
  await phone.app.expectSettled('Work', 'Half done', 'More', 'Also');
});
