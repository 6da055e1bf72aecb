import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { EVENTS, MESSAGE, STREAM } from '../support/faults.ts';
import { STATUS } from '../support/status.ts';
import { expect, expectAtRest, notice, showing, test } from './fixtures.ts';

test('runs a whole task with the page frozen, notifies once, and shows the reply offline', async ({
  phone,
  agent,
  network,
}) => {
  const loaded = await phone.app.page.evaluate(() =>
    performance.getEntriesByType('resource').map(({ name }) => name.split('.').at(-1)),
  );
  expect(loaded).toContain('js');
  expect(loaded, 'Android has a SQLite of its own').not.toContain('wasm');

  const held = network.inject({ kind: 'hold' }, { on: MESSAGE });
  await phone.app.send('Work');
  await phone.app.send('And then');
  await expect.poll(() => phone.plugins.permission).toBe('granted');
  await phone.background();
  // The answer is held back, but the list may already have said that the task runs.
  expect(phone.host.service).toMatchObject({
    title: 'Work',
    status: expect.stringMatching(/SENDING|RUNNING/),
  });
  const { hints } = await phone.host.tell('sync');

  held.lift();
  const run = await agent.run('Work');
  // Five silent minutes, through which the host gives up on the stream and attaches again.
  await phone.host.tell('skip', 300_000);
  run.finish('All', ' done');
  expect(await phone.hurry(notice(phone))).toMatchObject({
    title: 'Work',
    outcome: 'FINISHED',
    preview: 'All done',
  });
  (await agent.run('And then')).fail('No more');
  expect(await phone.hurry(notice(phone, 2))).toMatchObject({
    outcome: 'FAILED',
    preview: 'No more',
  });
  await expectAtRest(phone);
  expect(await phone.host.tell('sync')).toMatchObject({ hints });

  network.down();
  await phone.foreground();
  await phone.app.expectSettled('Work', 'All done', 'And then');
  expect(phone.host.notices).toHaveLength(2);
  expect(agent.prompts).toEqual(['Work', 'And then']);
});

test('repaints whole after the page is destroyed, and a tap opens the conversation cold', async ({
  phone,
  agent,
  network,
}) => {
  const run = await phone.app.begin(agent, 'Work', 'One');
  const route = new URL(phone.app.page.url()).hash;
  await phone.destroyPage();
  run.say(' two');
  await expect((await phone.launch(route)).arriving).toHaveText('One two');
  expect(network.requests(STREAM)).toHaveLength(1);

  await phone.destroyPage();
  run.finish(' three');
  await (await phone.tap(await notice(phone))).expectSettled('Work', 'One two three');
  await expectAtRest(phone);
  expect(agent.prompts).toEqual(['Work']);
});

test('survives SIGKILL mid-reply, and just after the end', async ({ phone, agent, network }) => {
  const run = await phone.app.begin(agent, 'Work', 'One');
  const route = new URL(phone.app.page.url()).hash;
  await phone.kill();
  run.say(' two');
  await expect((await phone.launch(route)).arriving).toHaveText('One two');

  await phone.background();
  run.finish(' three');
  await notice(phone);
  await phone.kill();
  network.down();
  await (await phone.launch(route)).expectSettled('Work', 'One two three');
  expect(phone.host.notices).toHaveLength(1);
  expect(agent.prompts).toEqual(['Work']);
});

test('delivers a Stop pressed on the notification offline and frozen, after a kill', async ({
  phone,
  agent,
}) => {
  const run = await phone.app.begin(agent, 'Work', 'Half');
  const route = new URL(phone.app.page.url()).hash;
  await phone.background();
  await phone.setOnline(false);
  await phone.press(phone.host.service!.stop);
  await phone.kill();
  await expect((await phone.launch(route)).text(STATUS.stopping)).toBeVisible();
  expect(run.state).toBe('running');

  await phone.setOnline(true);
  await expect(phone.app.text(STATUS.stopped)).toBeVisible();
  await expect.poll(() => run.state).toBe('cancelled');
  await expectAtRest(phone);
});

test('mends a journal that overflowed while the page was frozen', async ({
  phone,
  agent,
  network,
}) => {
  const run = await phone.app.begin(agent, 'Count', 'Start');
  await phone.background();
  // The gateway joins a burst of deltas, so the network supplies the flood behind this one.
  const flood = (event: string) => event + 'event: typing\ndata: {}\n\n'.repeat(7000);
  network.strike({ kind: 'respell', respell: flood }, { on: MESSAGE });
  run.say(' and the dropped part');
  // What is still in the socket when the page thaws would wait for room, and overflow nothing.
  await expect.poll(async () => (await phone.host.journalHead())?.seq ?? 0).toBeGreaterThan(7000);

  await phone.foreground();
  await expect(phone.app.arriving).toHaveText(run.reply);
  expect(network.requests(EVENTS)).not.toEqual([]);
  run.finish();
  await phone.app.expectSettled('Count', run.reply);
});

test('recovers the reply after the service times out and the next start is refused', async ({
  phone,
  agent,
}) => {
  const run = await phone.app.begin(agent, 'Work', 'Half');
  await phone.background();
  await phone.host.tell('timeout');
  expect(await notice(phone)).toMatchObject({ reason: 'TIMEOUT' });
  await expectAtRest(phone);
  run.finish(' done');

  await phone.host.tell('refuseService', true);
  await phone.foreground();
  await phone.app.expectSettled('Work', 'Half done');
  await expect(phone.app.text('daily limit')).toBeVisible();
  (await phone.app.begin(agent, 'More', 'Plain')).finish();
  await expect(phone.app.text('did not allow')).toBeVisible();
  await phone.app.expectSettled('Work', 'Half done', 'More', 'Plain');
  await expectAtRest(phone);
});

test('keeps accounts apart, and a task waits for its own user', async ({
  phone,
  agent,
  gateway,
  network,
}) => {
  const { app } = phone;
  await phone.setOnline(false);
  await app.send('Owner’s secret');
  await app.openServer();
  await app.button('Sign out').click();
  await expect(app.text('Unfinished tasks: 1')).toBeVisible();
  await app.page.getByRole('alertdialog').getByRole('button', { name: 'Sign out' }).click();
  await expectAtRest(phone);
  await expect.poll(() => readdirSync(join(phone.folder, 'vault'))).toEqual([]);

  agent.echo();
  await phone.setOnline(true);
  await phone.pair(network.url, await gateway.newCode('guest'));
  await app.send('Guest’s task');
  await app.expectSettled('Guest’s task', 'Re: Guest’s task');
  await expect(app.row('Owner’s secret')).toBeHidden();
  expect(agent.prompts).toEqual(['Guest’s task']);

  await phone.pair(network.url, await gateway.newCode());
  await app.open('Owner’s secret');
  await app.expectSettled('Owner’s secret', 'Re: Owner’s secret');
});

test('puts a share in the composer, and sends nothing', async ({ phone, agent }) => {
  await phone.host.tell('share', 'Summarise this');
  await expect(phone.app.composer).toHaveValue('Summarise this');
  await expect(phone.app.messages).toHaveCount(0);
  expect(agent.prompts).toEqual([]);
});

test.describe('with an agent that asks', () => {
  test.use({ agentKind: 'acp' });

  test('takes an approval from the notification, frozen and offline, exactly once', async ({
    phone,
    agent,
    network,
  }) => {
    await phone.app.attach({
      name: 'big.bin',
      mimeType: '',
      buffer: Buffer.alloc(1_200_000, 'holdfast'),
    });
    const run = await phone.app.begin(agent, 'Tidy', 'One moment.');
    expect(run.files[0].bytes.equals(Buffer.alloc(1_200_000, 'holdfast'))).toBe(true);
    await phone.background();
    const answer = run.ask('Delete old logs');
    const ask = await notice(phone);
    expect(ask).toMatchObject({ kind: 'Ask', question: 'Delete old logs' });

    const outage = network.down();
    await phone.setOnline(false);
    await phone.press(ask.allow);
    await phone.press(ask.allow);
    outage.lift();
    await phone.setOnline(true);
    expect(await answer).toBe('allow');
    run.tool({ id: 'rm', title: 'Deleting', status: 'in_progress' });
    await phone.hurry(expect.poll(() => phone.host.service?.progress.step).toBe('Deleting'));

    // The old button must not approve the next ask.
    const second = run.ask('Delete everything');
    const { deny } = await showing(phone, { question: 'Delete everything' });
    await phone.press(ask.allow);
    await phone.press(deny);
    expect(await second).toBe('deny');
    run.finish();
    await expectAtRest(phone);
    expect(network.requests(/answers$/)).toHaveLength(2);
  });
});
