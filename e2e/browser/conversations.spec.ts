import { expect, test } from '../support/fixtures.ts';
import { STATUS } from '../support/status.ts';

test('streams eight conversations at once, and Stop still gets through', async ({ app, agent }) => {
  const titles = Array.from({ length: 8 }, (_, index) => `Task ${index}`);
  for (const [index, title] of titles.entries()) {
    if (index > 0) await app.newChat();
    await app.send(title);
    (await app.hurry(agent.run(title))).say(`${title} began`);
  }
  const last = agent.runs[7];
  await app.stopButton.click();
  await expect.poll(() => last.state).toBe('cancelled');
  await app.hurry(expect(app.text(STATUS.stopped)).toBeVisible());

  // The first four never end before the others are read, so they cannot keep the connections.
  for (const batch of [titles.slice(4, 7), titles.slice(0, 4)]) {
    for (const title of batch) (await agent.run(title)).finish(' and ended');
    for (const title of batch) {
      await app.open(title);
      await app.hurry(app.expectSettled(title, `${title} began and ended`));
    }
  }
  expect(agent.prompts).toEqual(titles);
});
