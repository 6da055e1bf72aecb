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
