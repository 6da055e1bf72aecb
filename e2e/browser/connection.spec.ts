import { MESSAGE, STREAM } from '../support/faults.ts';
import { expect, test } from '../support/fixtures.ts';
import { STATUS } from '../support/status.ts';
import { allowStreamsOnly } from './streams-only.ts';

test('shows each step of a task, and resumes from a cut at every event boundary', async ({
  app,
  agent,
  network,
}) => {
  allowStreamsOnly(network);
  network.inject({ kind: 'lose-answer' }, { on: MESSAGE, times: 1 });
  network.inject({ kind: 'mute', after: 1 }, { on: STREAM });
  await app.send('Count');
  const run = await agent.run('Count');

  for (const status of [STATUS.accepted, STATUS.typing]) {
    await app.hurry(expect(app.text(status)).toBeVisible());
    network.cut();
  }
  // The gateway joins the deltas of a backlog, so each is said only when the last has been shown.
  for (const piece of ['One', ' 二', ' three']) {
    run.say(piece);
    await app.hurry(expect(app.arriving).toHaveText(run.reply));
    network.cut();
  }
  run.finish();
  await app.hurry(app.expectSettled('Count', 'One 二 three'));

  expect(agent.prompts).toEqual(['Count']);
  // No event was sent twice, so each reconnect named the right cursor.
  const types = network
    .requests(STREAM)
    .flatMap(({ events }) => events.map((event) => /^event: (\w+)/m.exec(event)![1]));
  expect(types).toEqual(['ack', 'typing', 'delta', 'delta', 'delta', 'end']);
});

test('says that a task is still running when the connection is lost, and resumes on a tap', async ({
  app,
  agent,
  network,
}) => {
  const run = await app.begin(agent, 'Work', 'Half');
  const outage = network.down();
  await expect(app.text(STATUS.reconnecting)).toBeVisible();
  await app.hurry(expect(app.text(STATUS.lost)).toBeVisible());
  await expect(app.stopButton).toBeEnabled();

  outage.lift();
  run.say(' done');
  await app.button('Resume').click();
  // Sooner than the next slow retry would come.
  await expect(app.arriving).toHaveText('Half done', { timeout: 15_000 });
  run.finish('.');
  await app.expectSettled('Work', 'Half done.');
  expect(agent.prompts).toEqual(['Work']);
});

test('settles with no tap when the run ended during an outage', async ({ app, agent, network }) => {
  const run = await app.begin(agent, 'Work', 'Half');
  const outage = network.down();
  await app.hurry(expect(app.text(STATUS.lost)).toBeVisible());
  run.finish(' done');
  outage.lift();
  await app.hurry(app.expectSettled('Work', 'Half done'), 5000);
  expect(agent.prompts).toEqual(['Work']);
});

test('gives up on a stream that stays open but goes mute', async ({ app, agent, network }) => {
  const run = await app.begin(agent, 'Work', 'Half');
  allowStreamsOnly(network);
  network.strike({ kind: 'mute' }, { on: STREAM });
  run.finish(' done');
  await app.hurry(app.expectSettled('Work', 'Half done'), 5000);
  expect(network.requests(STREAM)).toHaveLength(2);
  expect(agent.prompts).toEqual(['Work']);
});

test('keeps what is sent offline, and sends it in order when the network is back', async ({
  app,
  agent,
  context,
}) => {
  agent.echo();
  await context.setOffline(true);
  await app.send('First');
  await app.send('Second');
  await expect(app.text(STATUS.notSent)).toBeVisible();
  await expect(app.stopButton).toBeEnabled();
  expect(agent.prompts).toEqual([]);

  await context.setOffline(false);
  await app.expectSettled('First', 'Re: First', 'Second', 'Re: Second');
  await expect(app.text(STATUS.notSent)).toBeHidden();
  expect(agent.prompts).toEqual(['First', 'Second']);
});

test('reads a stream however a proxy spells and slices it', async ({ app, agent, network }) => {
  agent.echo();
  const spellings = [
    (event: string) => event.replaceAll('\n', '\r\n'),
    (event: string) => `: note\nretry: 1\n${event.replace(/^(\w+): /gm, '$1:')}`,
    (event: string) =>
      event.replace(
        /^id: (\d+)\nevent: (\w+)\ndata: (.*)/,
        (_, id, type, data) =>
          `data: ${JSON.stringify({ ...JSON.parse(data), type, event_id: id })}`,
      ),
  ];
  allowStreamsOnly(network);
  network.inject({ kind: 'split', bytes: 2 }, { on: MESSAGE });
  const texts: string[] = [];
  for (const [index, respell] of spellings.entries()) {
    network.inject({ kind: 'respell', respell }, { on: MESSAGE, times: 1 });
    texts.push(`你好 🌍 ${index}`, `Re: 你好 🌍 ${index}`);
    await app.send(`你好 🌍 ${index}`);
    await app.expectSettled(...texts);
  }
  expect(network.requests(STREAM)).toHaveLength(spellings.length);
});
