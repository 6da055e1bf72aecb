import { App } from '../support/app.ts';
import { MESSAGE, STREAM } from '../support/faults.ts';
import { expect, test } from '../support/fixtures.ts';
import { expectStored, holdSave } from '../support/saves.ts';
import { STATUS } from '../support/status.ts';
import { allowStreamsOnly } from './streams-only.ts';

test('sends a message whose page died as the composer cleared, once the server is up', async ({
  app,
  agent,
  network,
}) => {
  agent.echo();
  const outage = network.down();
  await app.send('Hello');
  await app.reload();
  await expect(app.messages).toHaveText(['Hello']);
  await app.hurry(expect(app.text(STATUS.notConfirmed)).toBeVisible());
  await app.page.clock.fastForward(5000);
  expect(agent.prompts).toEqual([]);

  outage.lift();
  await app.hurry(app.expectSettled('Hello', 'Re: Hello'), 3000);
  expect(agent.prompts).toEqual(['Hello']);
});

test('takes a task back after a reload before the answer, and a new page mid-reply', async ({
  app,
  agent,
  network,
  context,
}) => {
  network.inject({ kind: 'mute' }, { on: MESSAGE, times: 1 });
  await app.send('Work');
  const run = await agent.run('Work');
  await app.reload();
  run.say('One');
  await expect(app.arriving).toHaveText('One');

  await app.reload();
  run.say(' two');
  await expect(app.arriving).toHaveText('One two');

  const url = app.page.url();
  await app.page.close();
  run.say(' three');
  const reborn = new App(await context.newPage());
  await reborn.page.goto(url);
  await expect(reborn.messages).toHaveText(['Work', 'One two three']);
  run.finish(' four');
  await reborn.expectSettled('Work', 'One two three four');
  expect(agent.prompts).toEqual(['Work']);
});

test('loses nothing to a reload between the end and its save', async ({ app, agent, network }) => {
  allowStreamsOnly(network);
  (await app.begin(agent, 'Earlier', 'Kept')).finish();
  await app.expectSettled('Earlier', 'Kept');
  const run = await app.begin(agent, 'Work', 'Half');
  const saving = await holdSave(app.page, 'Half done');
  run.finish(' done');
  await saving();

  await app.reload();
  await app.expectSettled('Earlier', 'Kept', 'Work', 'Half done');
  expect(network.requests(STREAM).length).toBeGreaterThan(2);
  expect(agent.prompts).toEqual(['Earlier', 'Work']);

  network.down();
  await app.reload();
  await app.expectSettled('Earlier', 'Kept', 'Work', 'Half done');
});

test('joins a stored draft to the rest when the end has no text', async ({
  app,
  agent,
  network,
}) => {
  const respell = (event: string) => event.replace(/(event: end\ndata: ).*/, '$1{}');
  allowStreamsOnly(network);
  network.inject({ kind: 'respell', respell }, { on: STREAM });
  const run = await app.begin(agent, 'Work', 'Stored');
  await app.hurry(expectStored(app.page, 'Stored'), 5000);
  run.say(', shown');
  await expect(app.arriving).toHaveText('Stored, shown');

  await app.reload();
  run.finish(', last');
  await app.expectSettled('Work', 'Stored, shown, last');
  const { headers, events } = network.requests(STREAM).at(-1)!;
  expect(headers['last-event-id']).toBeDefined();
  expect(events.at(-1)).toContain('event: end\ndata: {}');
  expect(agent.prompts).toEqual(['Work']);
});
