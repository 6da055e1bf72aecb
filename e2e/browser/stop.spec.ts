import { CANCEL, MESSAGE, STREAM } from '../support/faults.ts';
import { expect, test } from '../support/fixtures.ts';
import { STATUS } from '../support/status.ts';
import { allowStreamsOnly } from './streams-only.ts';

test('delivers a Stop pressed offline before any text, after a reload', async ({
  app,
  agent,
  network,
}) => {
  await app.send('Work');
  const run = await agent.run('Work');
  await expect(app.text(STATUS.typing)).toBeVisible();
  const outage = network.down();
  await app.stop();
  await app.reload();
  await expect(app.text(STATUS.stopping)).toBeVisible();
  expect(run.state).toBe('running');

  outage.lift();
  await app.hurry(expect(app.text(STATUS.stopped)).toBeVisible(), 3000);
  await app.expectSettled('Work');
  await expect.poll(() => run.state).toBe('cancelled');
  expect(agent.prompts).toEqual(['Work']);
});

test('stops a task whose id it never learnt, and never runs one that had not left', async ({
  app,
  agent,
  network,
}) => {
  allowStreamsOnly(network);
  network.inject({ kind: 'mute' }, { on: MESSAGE, times: 1 });
  await app.send('Unanswered');
  const run = await agent.run('Unanswered');
  await app.stopButton.click();
  await app.expectSettled('Unanswered');
  await expect.poll(() => run.state).toBe('cancelled');
  expect(network.requests(CANCEL)[0].line).toContain('/requests/');

  const outage = network.down();
  await app.send('Unsent');
  await app.stop();
  await app.reload();
  outage.lift();
  await app.hurry(app.expectSettled('Unanswered', 'Unsent'), 3000);
  expect(agent.prompts).toEqual(['Unanswered']);
});

test('shows a Stop that waits for sign-in, and delivers it afterwards', async ({
  app,
  agent,
  gateway,
  network,
}) => {
  const run = await app.begin(agent, 'Work', 'Half');
  const refusal = network.inject({ kind: 'status', status: 401 }, { on: CANCEL });
  await app.stopButton.click();
  await expect(app.text(STATUS.needsSignIn)).toBeVisible();
  await expect(app.text(STATUS.stopping)).toBeVisible();

  refusal.lift();
  await app.button('Sign in').click();
  await app.signIn(gateway.token);
  await app.expectSettled('Work');
  await expect.poll(() => run.state).toBe('cancelled');
});

test('keeps showing a Stop while the task’s stream is refused, and needs no tap afterwards', async ({
  app,
  agent,
  network,
}) => {
  const run = await app.begin(agent, 'Work', 'Half');
  const outage = network.down();
  await app.stop();
  allowStreamsOnly(network);
  const refusal = network.inject({ kind: 'status', status: 403 }, { on: STREAM });
  outage.lift();
  await app.hurry(expect.poll(() => refusal.hits).toBeGreaterThan(1), 3000);
  await expect(app.text(STATUS.stopping)).toBeVisible();
  await expect.poll(() => run.state).toBe('cancelled');

  refusal.lift();
  await app.hurry(expect(app.text(STATUS.stopped)).toBeVisible(), 3000);
  await app.expectSettled('Work');
});
