import { globSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { MESSAGE } from '../support/faults.ts';
import { STATUS } from '../support/status.ts';
import { expect, expectAtRest, showing, test } from './fixtures.ts';

test.use({ agentKind: 'acp' });

test('delivers Allow with no page and announces the result, then a Stop after a reboot', async ({
  phone,
  agent,
}) => {
  const first = await phone.app.begin(agent, 'Tidy', 'One moment.');
  await phone.app.send('And more');
  await expect(phone.app.followUps).toContainText('And more');
  const route = new URL(phone.app.page.url()).hash;
  await phone.background();
  const answer = first.ask('Delete old logs');
  const ask = await showing(phone, { kind: 'Ask' });
  await phone.kill();

  await phone.press(ask.allow);
  expect(await answer).toBe('allow');
  await showing(phone, { kind: 'Receipt', deed: 'ANSWER', delivery: 'DELIVERED' });
  first.finish(' Done.');
  await showing(phone, { outcome: 'FINISHED', preview: 'One moment. Done.' });
  await expectAtRest(phone);
  expect(phone.host.shade.size).toBe(1);

  const second = await agent.run('And more');
  await phone.launch(route);
  second.say('Half');
  await expect(phone.app.arriving).toHaveText('Half');
  await phone.background();
  await phone.host.tell('timeout');
  const { stop } = await showing(phone, { reason: 'TIMEOUT' });
  await phone.kill();
  await phone.setOnline(false);
  await phone.press(stop);
  await showing(phone, { deed: 'STOP', delivery: 'WAITING' });
  // The app stores the Stop, so the journal forgets it.
  await expect((await phone.launch()).composer).toBeVisible();
  await expect.poll(() => phone.host.journalHead()).toBeUndefined();
  await phone.kill();
  phone.host.shade.clear();

  await phone.setOnline(true);
  await phone.runJob();
  await expect.poll(() => second.state).toBe('cancelled');
  expect([phone.host.jobScheduled, phone.host.service]).toEqual([false, undefined]);
  expect(phone.host.notices).toContainEqual(
    expect.objectContaining({ deed: 'STOP', delivery: 'DELIVERED' }),
  );
  await expect((await phone.launch(route)).text(STATUS.stopped)).toBeVisible();
  expect(agent.prompts).toEqual(['Tidy', 'And more']);
});

test('runs a typed follow-up once, whether the job or the app sends it', async ({
  phone,
  agent,
  network,
}) => {
  const run = await phone.app.begin(agent, 'Work', 'Done');
  const route = new URL(phone.app.page.url()).hash;
  await phone.background();
  run.finish();
  const { reply } = await showing(phone, { kind: 'Result' });
  await phone.kill();

  agent.echo();
  network.inject({ kind: 'lose-answer' }, { on: MESSAGE, times: 1 });
  await phone.press(reply, ' Next "一" 🌍\n');
  await phone.press(reply, ' Next "一" 🌍\n');
  const second = await phone.hurry(showing(phone, { preview: 'Re: Next "一" 🌍' }));
  await phone.kill();

  await phone.setOnline(false);
  await phone.press(second.reply, 'Last');
  await showing(phone, { deed: 'MESSAGE', words: 'Last', delivery: 'WAITING' });
  await phone.kill();
  const app = await phone.launch(route);
  const before = ['Work', 'Done', 'Next "一" 🌍', 'Re: Next "一" 🌍'];
  await expect(app.messages).toHaveText([...before, 'Last']);
  await expect.poll(() => phone.host.journalHead()).toBeUndefined();
  await phone.kill();
  await phone.setOnline(true);
  await (await phone.launch(route)).expectSettled(...before, 'Last', 'Re: Last');
  expect(agent.prompts).toEqual(['Work', 'Next "一" 🌍', 'Last']);
});

test('moves the first release’s tokens to the vault, and loses only them with its key', async ({
  phone,
  agent,
  gateway,
  network,
}) => {
  const run = await phone.app.begin(agent, 'Work', 'Half');
  const route = new URL(phone.app.page.url()).hash;
  const [serverId] = Object.keys((await phone.host.call('getState', {})).accounts);
  const { token } = await phone.host.call('getTokens', { serverId });
  await phone.kill();
  const wipe = (name: string) => rmSync(join(phone.folder, name), { recursive: true });
  wipe('vault');
  phone.plugins.secrets.set(
    `capacitor-storage_${serverId}`,
    JSON.stringify({ headers: {}, token }),
  );

  await expect((await phone.launch(route)).arriving).toHaveText('Half');
  expect(phone.plugins.secrets.size).toBe(0);
  const files = globSync(join(phone.folder, '{vault,journals/*}/*'));
  expect(files.filter((file) => file.includes('vault'))).toHaveLength(1);
  for (const file of files) expect(readFileSync(file, 'latin1')).not.toContain(token);

  await phone.background();
  const answer = run.ask('Go on?');
  const { deny } = await showing(phone, { kind: 'Ask' });
  await phone.kill();
  wipe('keystore');
  await phone.press(deny);
  await showing(phone, { deed: 'ANSWER', delivery: 'KEPT' });
  await phone.runJob();
  expect(phone.host.jobScheduled).toBe(false);

  await expect((await phone.launch(route)).text(/sign in again/i).first()).toBeVisible();
  await phone.pair(network.url, await gateway.newCode());
  expect(await answer).toBe('deny');
  run.finish(' done');
  await phone.app.open('Work');
  await expect(phone.app.replies).toContainText([' done']);
  expect(agent.prompts).toEqual(['Work']);
});

test('keeps a typed follow-up’s place if the gateway’s copy is stored before the phone’s own', async ({
  phone,
  agent,
}) => {
  const run = await phone.app.begin(agent, 'Work', 'Done');
  const route = new URL(phone.app.page.url()).hash;
  await phone.background();
  run.finish();
  const { reply } = await showing(phone, { kind: 'Result' });
  await phone.kill();
  await phone.press(reply, 'Next');
  const next = await agent.run('Next');
  await phone.kill();

  phone.plugins.writesFail = true;
  const app = await phone.launch(route);
  await expect(app.text('Could not save')).toBeVisible();
  phone.plugins.writesFail = false;
  const find = phone.plugins.database.prepare(
    `SELECT server_order FROM messages WHERE text = 'Next'`,
  );
  await expect.poll(() => find.get()?.['server_order']).toBeTruthy();
  await app.hurry(expect(app.text('Could not save')).toBeHidden());
  expect(find.get()).toEqual({ server_order: expect.any(Number) });
  next.finish('Also done');
  await app.expectSettled('Work', 'Done', 'Next', 'Also done');
});
