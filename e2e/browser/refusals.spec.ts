import { MESSAGE, STREAM, type Fault } from '../support/faults.ts';
import { expect, test } from '../support/fixtures.ts';
import { STATUS } from '../support/status.ts';
import { allowStreamsOnly } from './streams-only.ts';

const ONCE = { on: STREAM, times: 1 };

test('keeps a task through errors that do not end it, and Retry reattaches', async ({
  app,
  agent,
  network,
}) => {
  allowStreamsOnly(network);
  const body = { error: 'Not on <b>this</b> plan', code: 'forbidden', trace_id: 'trace-403' };
  network.inject({ kind: 'status', status: 403, body }, ONCE);
  await app.send('Work');
  await expect(app.text(body.error)).toBeVisible();
  await expect(app.text('trace-403')).toBeVisible();
  expect(agent.prompts).toEqual([]);
  await app.button('Retry').click();
  const run = await agent.run('Work');
  run.say('Half');
  await expect(app.arriving).toHaveText('Half');

  const headers = { 'x-trace-id': 'trace-500' };
  network.inject({ kind: 'status', status: 500, body: '<h1>Proxy error</h1>', headers }, ONCE);
  network.cut();
  await app.hurry(expect(app.text('trace-500')).toBeVisible());
  await expect(app.button('Run again')).toBeHidden();
  run.finish(' done');
  await app.button('Retry').click();
  await app.expectSettled('Work', 'Half done');
  expect(agent.prompts).toEqual(['Work']);
  const ids = network.requests(MESSAGE).map(({ body }) => JSON.parse(body).request_id);
  expect(new Set(ids).size).toBe(1);
});

test('waits as long as a 429 says, then sends by itself', async ({ app, agent, network }) => {
  agent.echo();
  network.inject(
    { kind: 'status', status: 429, body: {}, headers: { 'retry-after': '600' } },
    ONCE,
  );
  await app.send('Hello');
  await expect(app.text(STATUS.rateLimited)).toBeVisible();
  await app.page.clock.fastForward('05:00');
  await expect(app.text(STATUS.rateLimited)).toBeVisible();
  expect(network.requests(MESSAGE)).toHaveLength(1);

  await app.page.clock.fastForward('05:00');
  await app.expectSettled('Hello', 'Re: Hello');
});

test('ends a task on a conflict or a failed agent, and offers a new run', async ({
  app,
  agent,
  network,
}) => {
  const body = { error: 'That id is taken', code: 'request_conflict', trace_id: 'trace-409' };
  network.inject({ kind: 'status', status: 409, body }, ONCE);
  await app.send('Work');
  await expect(app.text('trace-409')).toBeVisible();
  await app.expectSettled('Work');

  await app.button('Run again').click();
  const run = await agent.run('Work');
  run.say('Half');
  run.fail('Out of memory');
  await expect(app.text('Out of memory')).toBeVisible();
  const [first, second] = network.requests(MESSAGE);
  expect(JSON.parse(second.body).request_id).not.toBe(JSON.parse(first.body).request_id);

  await app.reload();
  await expect(app.text(/"trace_id":"(.+?)"/.exec(second.events.at(-1)!)![1])).toBeVisible();
  await expect(app.replies).toHaveCount(0);
  expect(agent.prompts).toEqual(['Work']);
});

test('asks for sign-in on 401, 444 and a proxy’s login, and loses nothing', async ({
  app,
  agent,
  gateway,
  network,
}) => {
  const faults: Fault[] = [
    { kind: 'status', status: 401 },
    { kind: 'status', status: 444 },
    { kind: 'login-redirect' },
    { kind: 'login-page' },
  ];
  const run = await app.begin(agent, 'Work', 'Start');
  for (const [index, fault] of faults.entries()) {
    const refusal = network.inject(fault, { on: STREAM });
    network.cut();
    await app.hurry(expect(app.text(STATUS.needsSignIn)).toBeVisible());
    run.say(` ${index}`);
    await app.page.clock.fastForward('02:00');
    await expect(app.messages.first()).toHaveText('Work');
    expect(refusal.hits).toBe(1);

    refusal.lift();
    await app.button('Sign in').click();
    await app.signIn(gateway.token);
    await expect(app.arriving).toHaveText(run.reply);
  }
  run.finish();
  await app.expectSettled('Work', 'Start 0 1 2 3');
  expect(agent.prompts).toEqual(['Work']);
});
