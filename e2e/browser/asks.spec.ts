import { ANSWER, MESSAGE } from '../support/faults.ts';
import { expect, test } from '../support/fixtures.ts';
import { expectStored } from '../support/saves.ts';
import { STATUS } from '../support/status.ts';

test.use({ agentKind: 'acp' });

test('keeps an ask, and then its answer, through an outage and a kill', async ({
  app,
  agent,
  network,
}) => {
  const run = await app.begin(agent, 'Tidy', 'One moment.');
  const answer = run.ask('Delete old logs');
  await expect(app.button('Allow')).toBeVisible();
  await expectStored(app.page, 'Delete old logs');

  const outage = network.down();
  await app.reload();
  await expect(app.text('Delete old logs')).toBeVisible();
  await expect(app.row('Tidy')).toHaveAccessibleName(STATUS.asking);
  await app.button('Allow').click();
  await expect(app.button('Deny')).toBeHidden();
  await app.reload();
  await expect(app.text('Delete old logs')).toBeVisible();
  await expect(app.button('Deny')).toBeHidden();

  outage.lift();
  expect(await app.hurry(answer, 3000)).toBe('allow');
  run.finish('Deleted.');
  await app.hurry(expect(app.stopButton).toBeHidden(), 3000);
  await expect(app.replies).toContainText(['Deleted.']);
  expect(agent.prompts).toEqual(['Tidy']);
});

test('withdraws an ask that was answered elsewhere', async ({ app, agent, gateway, network }) => {
  const run = await app.begin(agent, 'Tidy', 'One moment.');
  const answer = run.ask('Delete old logs');
  await expect(app.button('Allow')).toBeVisible();

  const events = network.requests(MESSAGE)[0].events.join('');
  const field = (name: string) => new RegExp(`"${name}":"(.+?)"`).exec(events)![1];
  await gateway.post(`tasks/${field('task_id')}/answers`, {
    ask_id: field('ask_id'),
    option_id: 'deny',
  });
  expect(await answer).toBe('deny');
  await expect(app.button('Allow')).toBeHidden();
  await expect(app.row('Tidy')).not.toHaveAccessibleName(STATUS.asking);
  expect(network.requests(ANSWER)).toEqual([]);
});
