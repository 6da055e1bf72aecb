import { Distributor } from '../support/distributor.ts';
import { GatewayProcess } from '../support/gateway-process.ts';
import { startNtfy } from '../support/ntfy.ts';
import type { Phone } from '../support/phone.ts';
import { expect, expectAtRest, showing, test as base } from './fixtures.ts';

const test = base.extend<{ distributor: Distributor; ntfy: Awaited<ReturnType<typeof startNtfy>> }>(
  {
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async distributor({}, use) {
      await using distributor = await Distributor.start();
      await use(distributor);
    },
    // eslint-disable-next-line no-empty-pattern -- as above
    async ntfy({}, use) {
      await using ntfy = await startNtfy();
      await use(ntfy);
    },
    async gateway({ agentFlags, distributor, ntfy }, use) {
      const origins = [distributor, ntfy].flatMap(({ origin }) => ['--push-origin', origin]);
      await using gateway = await GatewayProcess.start([...agentFlags, ...origins]);
      await use(gateway);
    },
  },
);

test.use({ agentKind: 'acp' });

test('says in Settings what push lacks, and takes a test through a real ntfy', async ({
  phone,
  distributor,
  ntfy,
}) => {
  const { app } = phone;
  await app.page.goto(new URL('#/settings', app.page.url()).href);
  const toggle = app.page.getByRole('switch', { name: 'Push notifications' });
  await expect(app.text('No distributor is installed')).toBeVisible();
  await expect(toggle).toBeDisabled();

  let endpoint = 'https://push.invalid/up';
  await distributor.install(phone, () => endpoint);
  distributor.refusal = 'ACTION_REQUIRED';
  const comeBack = () => phone.background().then(() => phone.foreground());
  await comeBack();
  await toggle.check();
  await expect(app.text('Pigeon refused')).toBeVisible();
  distributor.refusal = undefined;
  await comeBack();
  await expect(app.text('--push-origin')).toBeVisible();
  endpoint = ntfy.endpoint('upPhone');
  await comeBack();
  await app.button('Send a test').click();

  await expect.poll(() => ntfy.bodies('upPhone')).toHaveLength(1);
  const [[token], [body]] = [distributor.tokens, await ntfy.bodies('upPhone')];
  await phone.push({ token, body: body.toString('base64') });
  expect(phone.host.notices).toMatchObject([{ kind: 'PushTest' }]);
  expect(phone.plugins.permission).toBe('granted');

  await toggle.uncheck();
  await expect.poll(() => distributor.tokens.size).toBe(0);
  await phone.push({ token, body: body.toString('base64') });
  expect(phone.host.notices).toHaveLength(1);
});

test('announces once by push or by stream, and withdraws what the desk has dealt with', async ({
  phone,
  desk,
  agent,
  distributor,
}) => {
  await distributor.install(phone);
  await phone.turnPushOn();
  const own = await phone.app.begin(agent, 'Own', 'Mine');
  await phone.background();
  own.finish();
  await showing(phone, { preview: 'Mine' });
  await phone.kill();

  const [seen, unseen] = [await begin('Seen'), await begin('Waits')];
  const asking = await begin('Asking');
  await desk.newChat();
  for (const run of [seen, unseen]) run.finish();
  const answer = asking.ask('Go on?');
  await expect.poll(() => distributor.inbox).toHaveLength(4);
  for (const message of [...distributor.inbox, ...distributor.inbox]) await phone.push(message);
  expect(phone.host.notices.map(({ title }) => title).sort()).toEqual([
    'Asking',
    'Own',
    'Seen',
    'Waits',
  ]);
  expect([distributor.acknowledged.size, phone.host.service]).toEqual([4, undefined]);

  await desk.open('Seen');
  await desk.open('Asking');
  await desk.button('Allow').click();
  await answer;
  // The phone has never heard of this conversation.
  const app = await phone.tap(await showing(phone, { title: 'Waits' }));
  await app.expectSettled('Waits', 'Started');
  await expect
    .poll(() => [...phone.host.shade.values()].map(({ title }) => title))
    .toEqual(['Own']);

  async function begin(text: string) {
    await desk.newChat();
    return desk.begin(agent, text, 'Started');
  }
});

/** More than the writes, calls and notifications that any one event takes. */
const STEPS = 14;

/**
 * Has the event `index` meet a new process that dies at its step `index`. Another process then runs
 * the job, and meets the event again if `isUntaken` says that a person or a distributor would repeat it.
 */
async function dieAtEachStep(
  phone: Phone,
  event: (index: number) => Promise<boolean>,
  isUntaken: (index: number) => boolean,
): Promise<void> {
  const survived: boolean[] = [];
  for (let index = 0; index < STEPS; index++) {
    if (!survived.includes(true)) {
      await phone.kill();
      await phone.dieAtStep(index);
    }
    survived.push((await event(index)) && (await phone.runJob()));
    if (survived.indexOf(true) === index) await phone.kill();
    if (isUntaken(index)) await event(index);
    await phone.runJob();
  }
  expect([survived[0], survived.at(-1)]).toEqual([false, true]);
}

test('loses and repeats nothing, wherever the process dies in a push or a press', async ({
  phone,
  agent,
  gateway,
  distributor,
}) => {
  test.slow();
  await distributor.install(phone);
  await phone.turnPushOn();
  await phone.kill();
  const names = Array.from({ length: STEPS }, (_, index) => `Task ${index}`);
  const shown = (index: number, kind: string) =>
    [...phone.host.shade.values()].find(
      (each) => each.kind === kind && each.title === names[index],
    );
  const pushes = async () => {
    await expect.poll(() => distributor.inbox).toHaveLength(STEPS);
    return distributor.inbox.splice(0);
  };
  const pressAtEachStep = (kind: string, press: (notice: any) => Promise<boolean>) =>
    dieAtEachStep(
      phone,
      (index) => press(shown(index, kind)),
      (index) => shown(index, kind) !== undefined,
    );

  for (const text of names)
    await gateway.post('message', { request_id: text, text, conversation_id: text });
  const runs = await Promise.all(names.map((name) => agent.run(name)));
  const answers = runs.map((run) => run.ask('Go on?'));
  const asks = await pushes();
  await dieAtEachStep(
    phone,
    (index) => phone.push(asks[index]),
    (index) => !distributor.acknowledged.has(asks[index].id),
  );
  expect(phone.host.notices.map(({ title }) => title).sort()).toEqual(names.toSorted());

  await pressAtEachStep('Ask', ({ allow }) => phone.press(allow));
  expect(await Promise.all(answers)).toEqual(names.map(() => 'allow'));

  for (const run of runs) run.finish('Done');
  for (const message of await pushes()) await phone.push(message);
  await pressAtEachStep('Result', ({ reply, title }) => phone.press(reply, `After ${title}`));
  const followUps = await Promise.all(names.map((name) => agent.run(`After ${name}`)));

  await phone.kill();
  for (const run of followUps) void run.ask('And now?');
  for (const message of await pushes()) await phone.push(message);
  await pressAtEachStep('Ask', ({ stop }) => phone.press(stop));
  await expect
    .poll(() => followUps.map(({ state }) => state))
    .toEqual(names.map(() => 'cancelled'));

  const keys = phone.host.notices.flatMap(({ key }) => key ?? []);
  expect(keys).toEqual([...new Set(keys)]);
  expect([...phone.host.shade.values()].map(({ delivery }) => delivery)).not.toContain('WAITING');
  const app = await phone.launch();
  for (const name of names) {
    await app.page.goto(new URL(`#/chat/${name}`, app.page.url()).href);
    await expect(app.page.locator('[data-role=user]')).toHaveText([name, `After ${name}`]);
  }
  await expectAtRest(phone);
  expect(agent.prompts).toHaveLength(2 * STEPS);
});
