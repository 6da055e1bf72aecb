import { randomUUID } from 'node:crypto';
import { SEND_FRAME } from '../support/faults.ts';
import { expect, test } from '../support/fixtures.ts';
import { readStored } from '../support/saves.ts';
import { STATUS } from '../support/status.ts';

const CHANGE = /^(PATCH|DELETE) /;

test.describe('with an agent that asks', () => {
  test.use({ agentKind: 'acp' });

  test('follows, answers and stops on the phone what was started at the desk', async ({
    app: phone,
    desk,
    agent,
    network,
  }) => {
    const run = await desk.begin(agent, 'Work', 'Half');
    await desk.send('Then this');
    await phone.open('Work');
    await expect(phone.messages).toHaveText(['Work', 'Half']);
    await expect(phone.followUps).toHaveText([/Then this/]);

    const answer = run.ask('Go on?');
    await expect(desk.button('Allow')).toBeVisible();
    await phone.button('Allow').click();
    expect(await answer).toBe('allow');
    await expect(desk.button('Allow')).toBeHidden();
    run.finish(' done');
    (await agent.run('Then this')).say('Going');
    await expect(phone.arriving).toHaveText('Going');

    // The Stop outlives the page, and a fetched page that still says "running" does not drop it.
    const outage = network.inject({ kind: 'status', status: 404 }, { on: /cancel$/ });
    await phone.stop();
    await phone.reload();
    await expect(phone.text(STATUS.stopping)).toBeVisible();
    outage.lift();
    await phone.hurry(expect(desk.text(STATUS.stopped)).toBeVisible());
    for (const device of [desk, phone]) {
      await expect(device.text(STATUS.stopped)).toBeVisible();
      await expect(device.messages).toHaveText([
        'Work',
        /Half.*Go on\?.*Allow.*done/s,
        'Then this',
      ]);
    }
    expect(network.requests(/^POST \/message/)).toEqual([]);
    expect(agent.prompts).toEqual(['Work', 'Then this']);
  });
});

test('carries offline changes through a reload and a proxy, and keeps one order on both devices', async ({
  app: phone,
  desk,
  agent,
  network,
}) => {
  agent.echo();
  await desk.send('First');
  await desk.expectSettled('First', 'Re: First');
  await expect(phone.row('First')).toBeVisible();
  await phone.open('First');
  await phone.expectSettled('First', 'Re: First');

  const outage = network.down();
  await phone.send('From the phone');
  await phone.rename('Renamed offline');
  await phone.act('Pin');
  await desk.send('From the desk');
  await desk.expectSettled('First', 'Re: First', 'From the desk', 'Re: From the desk');
  await desk.newChat();
  await phone.reload();
  const tunnel = network.inject({ kind: 'status', status: 404 }, { on: CHANGE, times: 1 });
  outage.lift();

  const all = ['First', 'From the desk', 'From the phone'].flatMap((text) => [text, `Re: ${text}`]);
  await phone.hurry(expect(desk.row('Renamed offline').getByLabel('Pinned')).toBeVisible());
  expect(tunnel.hits).toBe(1);
  await phone.expectSettled(...all);
  // The phone has read the reply, so it is not unread at the desk.
  await expect(desk.row('Renamed offline').getByLabel('Unread')).toBeHidden();
  await desk.open('Renamed offline');
  await desk.expectSettled(...all);
});

test('a new device lists everything, opens recent conversations offline, and pages back', async ({
  visitor: phone,
  agent,
  gateway,
  network,
}) => {
  agent.echo();
  const post = async (conversation_id: string, text: string) =>
    (await gateway.post('message', { request_id: randomUUID(), conversation_id, text })).text();
  // Each of these fills a page by itself.
  for (const turn of ['Oldest', 'Middle', 'Newest'])
    await post('long', `${turn} ${'word '.repeat(30_000)}`);
  await post('a/b?c#d', 'An odd id');

  await phone.pair(network.url, gateway.code);
  await expect(phone.row('An odd id').getByLabel('Unread')).toBeVisible();
  await expect.poll(async () => (await readStored(phone.page)).includes('Re: Newest')).toBe(true);
  const outage = network.down();
  await phone.open('An odd id');
  await phone.expectSettled('An odd id', 'Re: An odd id');
  await expect(phone.row('An odd id').getByLabel('Unread')).toBeHidden();
  await phone.open('Oldest');
  await expect(phone.messages).toHaveText([/^\s*Newest/, /Re: Newest/]);

  outage.lift();
  await expect(async () => {
    await phone
      .button('Show earlier')
      .dispatchEvent('click', {}, { timeout: 500 })
      .catch(() => undefined);
    await expect(phone.messages).toHaveCount(6, { timeout: 1000 });
  }).toPass();
  await expect(phone.replies).toHaveText([/Re: Oldest/, /Re: Middle/, /Re: Newest/]);
});

test('a deletion stops the task everywhere, and erases all but what was never sent', async ({
  app: phone,
  desk,
  agent,
  network,
}) => {
  const run = await desk.begin(agent, 'Secret plan', 'Classified');
  await phone.open('Secret plan');
  await expect(phone.arriving).toHaveText('Classified');
  const outage = network.down();
  await phone.send('Not sent');

  await desk.deleteRunning();
  await desk.hurry(expect.poll(() => run.state).toBe('cancelled'));
  outage.lift();
  await phone.hurry(expect(phone.messages).toHaveText(['Not sent']));
  for (const { page } of [desk, phone])
    await expect
      .poll(async () => /Secret plan|Classified/.test(String(await readStored(page))))
      .toBe(false);
  expect(agent.prompts).toEqual(['Secret plan']);
});

test.describe('with the demo agent', () => {
  test.use({ agentFlags: [[], { scope: 'test' }] });

  test('shows nested sub-agents that outlive their parent', async ({ app }) => {
    await app.send('team');
    const subagents = app.page.getByRole('region', { name: 'Sub-agents' });
    await expect(subagents.getByRole('link', { name: 'Fact checker Running' })).toBeVisible();
    await expect(app.stopButton).toBeHidden();
    await subagents.getByRole('link', { name: 'Fact checker Finished' }).click();
    await app.expectSettled('check', 'The scripted facts hold.');
  });
});

test('on the session protocol, runs once when the acknowledgement is lost', async ({
  app,
  agent,
  network,
}) => {
  await app.share();
  network.inject({ kind: 'mute' }, { on: SEND_FRAME, times: 1 });
  await app.send('Work');
  const run = await agent.run('Work');
  run.say('One');
  await app.reload();
  await expect(app.arriving).toHaveText('One');
  network.cut();
  run.say(' two');
  await app.hurry(expect(app.arriving).toHaveText('One two'));
  run.finish();
  await app.expectSettled('Work', 'One two');
  expect(agent.prompts).toEqual(['Work']);
});
