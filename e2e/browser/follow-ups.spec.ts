import { CANCEL, MESSAGE } from '../support/faults.ts';
import { expect, test } from '../support/fixtures.ts';
import { freeze } from '../support/freeze.ts';

test('queues follow-ups, withdraws one, and runs the rest in order while frozen', async ({
  app,
  agent,
  network,
}) => {
  const run = await app.begin(agent, 'Work', 'Half');
  for (const text of ['Second', 'Mistake', 'Third']) await app.send(text);
  await expect(app.followUps).toContainText(['Second', 'Mistake', 'Third']);
  await app.followUps.nth(1).getByRole('button', { name: 'Withdraw' }).click();
  await expect(app.followUps).toContainText(['Second', 'Third']);
  await expect.poll(() => network.requests(CANCEL)).toHaveLength(1);
  await expect
    .poll(() => network.requests(MESSAGE).find(({ body }) => body.includes('Third'))?.events[0])
    .toContain('ack');
  await expect(app.followUps).toHaveCount(2);
  expect(run.state).toBe('running');

  const thaw = await freeze(app.page);
  agent.echo();
  run.finish(' done');
  await agent.run('Third');
  await thaw();
  await app.hurry(expect(app.replies).toHaveText(['Half done', 'Re: Second', 'Re: Third']));
  await expect(app.followUps).toHaveCount(0);
  expect(agent.prompts).toEqual(['Work', 'Second', 'Third']);
});

test('edits a queued message only once the original is sure never to run', async ({
  app,
  agent,
  network,
}) => {
  const run = await app.begin(agent, 'Work', 'Half');
  const long = `Draft\n${'and so on\n'.repeat(60)}The end`;
  await app.send(long);
  await app.followUps.getByRole('button', { name: 'Draft' }).click();
  await expect(app.followUps).toContainText('The end');
  await app.doubleTap(app.followUps.getByRole('button', { name: 'Edit' }));
  await expect(app.composer).toHaveValue(long);
  await expect(app.text('Withdrawn before it ran')).toBeVisible();
  await app.send('Edited');

  await expect
    .poll(
      () => network.requests(MESSAGE).at(-1)?.events[0] && network.requests(MESSAGE).at(-1)?.body,
    )
    .toContain('Edited');
  const outage = network.down();
  await app.followUps.getByRole('button', { name: 'Edit', exact: true }).click();
  await expect(app.text('as soon as the server confirms')).toBeVisible();
  run.finish();
  (await agent.run('Edited')).finish('Done already');
  outage.lift();
  await app.hurry(expect(app.text('Withdraw came too late')).toBeVisible(), 3000);
  await expect(app.followUps).toHaveCount(0);
  await expect(app.composer).toHaveValue('');
  expect(agent.prompts).toEqual(['Work', 'Edited']);
});
