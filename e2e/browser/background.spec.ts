import { expect, test } from '../support/fixtures.ts';
import { freeze } from '../support/freeze.ts';

test('has the whole text once, after being frozen from event 10 of 100', async ({ app, agent }) => {
  const pieces = Array.from({ length: 100 }, (_, index) => ` w${index}`);
  const run = await app.begin(agent, 'Count', 'Words:');
  run.say(...pieces.slice(0, 10));
  await expect(app.arriving).toContainText('w9');

  const thaw = await freeze(app.page);
  run.finish(...pieces.slice(10));
  await thaw();
  await app.expectSettled('Count', run.reply);
  expect(agent.prompts).toEqual(['Count']);
});
