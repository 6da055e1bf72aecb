import { FaultyProxy, OLDER_GATEWAY } from '../support/faulty-proxy.ts';
import { HISTORY, SEND_FRAME } from '../support/faults.ts';
import { MaoServer } from '../support/mao-server.ts';
import type { Phone } from '../support/phone.ts';
import { expect, expectAtRest, notice, showing, test as base } from './fixtures.ts';

const test = base.extend<{ mao: MaoServer; wire: FaultyProxy; signedIn: Phone }>({
  async mao({ agent }, use) {
    await using mao = await MaoServer.start(agent, 'query');
    await use(mao);
  },
  async wire({ mao }, use) {
    await using wire = await FaultyProxy.start(() => mao.url);
    await use(wire);
  },
  async signedIn({ newPhone, wire }, use) {
    await newPhone.app.enterAddress(new URL('/', newPhone.app.page.url()).href, wire.url);
    await newPhone.app.signIn({ username: 'ada', password: MaoServer.PASSWORD });
    await use(newPhone);
  },
});

test('follows children born while frozen, and holds the service until the last has ended', async ({
  signedIn: phone,
  agent,
  mao,
}) => {
  const parent = await phone.app.begin(agent, 'Lead', 'Delegating');
  await phone.background();
  const child = mao.spawn(mao.sessionOf('Lead'), 'Child');
  const grandchild = mao.spawn(mao.sessionOf('Child'), 'Grandchild');
  parent.finish();
  child.finish('Child done');
  const phases = async () =>
    Object.values<any>((await phone.host.call('getState', {})).accounts)[0].sessions.map(
      ({ phase }: any) => phase,
    );
  await expect.poll(phases).toEqual(['TERMINAL', 'TERMINAL', 'ACTIVE']);
  expect(phone.host.service).toMatchObject({ title: 'Lead' });
  expect(phone.host.notices).toEqual([]);

  grandchild.finish('Grandchild done');
  expect(await notice(phone)).toMatchObject({
    title: 'Lead',
    outcome: 'FINISHED',
    preview: 'Delegating',
  });
  await expectAtRest(phone);
  await phone.foreground();
  await phone.app.expectSettled('Lead', 'Delegating');
  await phone.app.page
    .getByRole('region', { name: 'Sub-agents' })
    .getByRole('link', { name: 'Grandchild Finished' })
    .click();
  await phone.app.expectSettled('Grandchild', 'Grandchild done');
  expect(phone.host.notices).toHaveLength(1);
});

test('notices with the page frozen that a run ended during a gap', async ({
  signedIn: phone,
  agent,
  wire,
}) => {
  const run = await phone.app.begin(agent, 'Work', 'Half');
  await phone.background();
  const outage = wire.down();
  run.finish(' done');
  outage.lift();
  expect(await phone.hurry(notice(phone))).toMatchObject({ outcome: 'FINISHED' });
  await expectAtRest(phone);
  await phone.foreground();
  await phone.app.expectSettled('Work', 'Half done');
});

test('runs once when the acknowledgement is lost and the process is killed', async ({
  signedIn: phone,
  agent,
  wire,
}) => {
  agent.echo();
  wire.inject({ kind: 'mute' }, { on: SEND_FRAME, times: 1 });
  await phone.app.send('Pay');
  await agent.run('Pay');
  const route = new URL(phone.app.page.url()).hash;
  await phone.kill();
  await (await phone.launch(route)).expectSettled('Pay', 'Re: Pay');
  expect(agent.prompts).toEqual(['Pay']);
});

test('finishes a recovery whose page was destroyed in the middle', async ({
  signedIn: phone,
  agent,
  wire,
}) => {
  const run = await phone.app.begin(agent, 'Work', 'Half');
  const route = new URL(phone.app.page.url()).hash;
  await phone.background();
  run.finish(' done');
  await notice(phone);
  const slow = wire.inject({ kind: 'mute' }, { on: HISTORY });
  await phone.foreground();
  await expect.poll(() => slow.hits).toBeGreaterThan(0);
  await expect(phone.app.replies).toHaveText(['Half done']);

  await phone.destroyPage();
  slow.lift();
  await (await phone.launch(route)).expectSettled('Work', 'Half done');
  await expectAtRest(phone);
});

test('sends a typed follow-up once and stops its run, with no page and an expired token', async ({
  signedIn: phone,
  agent,
  mao,
  wire,
}) => {
  const run = await phone.app.begin(agent, 'Work', 'Done');
  const route = new URL(phone.app.page.url()).hash;
  await phone.background();
  run.finish();
  const { reply } = await showing(phone, { kind: 'Result' });
  await phone.kill();

  mao.generation++;
  wire.inject({ kind: 'mute' }, { on: SEND_FRAME, times: 1 });
  await phone.press(reply, 'Pay');
  const second = await agent.run('Pay');
  await phone.kill();
  const refreshes = wire.requests(/auth\/refresh/).length;
  await phone.runJob();
  await showing(phone, { deed: 'MESSAGE', delivery: 'DELIVERED' });
  expect([refreshes, wire.requests(/auth\/refresh/).length]).toEqual([1, 1]);

  await expect((await phone.launch(route)).stopButton).toBeVisible();
  await phone.background();
  await phone.host.tell('timeout');
  const { stop } = await showing(phone, { reason: 'TIMEOUT' });
  await phone.kill();
  await phone.press(stop);
  await phone.runJob();
  await expect.poll(() => second.state).toBe('cancelled');
  await (await phone.launch(route)).expectSettled('Work', 'Done', 'Pay');
  expect(agent.prompts).toEqual(['Work', 'Pay']);
});

test.describe('on an older gateway’s session protocol', () => {
  test.use({ proxyOptions: OLDER_GATEWAY });
  test.beforeEach(({ phone }) => phone.share());

  test('stops a run and its follow-up from the notification', async ({ phone, agent }) => {
    const run = await phone.app.begin(agent, 'Work', 'Half');
    await phone.app.send('Never');
    await phone.background();
    await phone.setOnline(false);
    await phone.press(phone.host.service!.stop);
    await phone.setOnline(true);
    await expect.poll(() => run.state).toBe('cancelled');
    await expectAtRest(phone);
    await phone.foreground();
    await phone.app.expectSettled('Work', 'Never');
    expect(agent.prompts).toEqual(['Work']);
  });

  test('finds its session again when a torn journal has lost it', async ({ phone, agent }) => {
    await phone.setOnline(false);
    await phone.app.send('Work');
    const route = new URL(phone.app.page.url()).hash;
    await phone.background();
    await phone.setOnline(true);
    const run = await agent.run('Work');
    await phone.tearJournal(0);
    run.finish('Done');

    await (await phone.launch(route)).expectSettled('Work', 'Done');
    await expect(phone.app.row('Work')).toHaveCount(1);
    expect(agent.prompts).toEqual(['Work']);
  });
});
