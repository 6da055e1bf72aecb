import { CANCEL, MESSAGE } from '../support/faults.ts';
import { expect, test } from '../support/fixtures.ts';

test.use({ agentKind: 'acp' });

test('"Run again" tapped twice from higher up runs once, and shows the run', async ({
  app,
  agent,
}) => {
  (await app.begin(agent, 'Work', 'Half')).fail('Out of memory');
  await expect(app.text('Out of memory')).toBeVisible();
  (await app.begin(agent, 'Chat', 'Top')).finish('\n\nMore'.repeat(60));
  await expect(app.stopButton).toBeHidden();

  await app.doubleTap(app.button('Run again'));
  await expect.poll(() => agent.prompts).toEqual(['Work', 'Chat', 'Work']);
  agent.runs[2].say('Second try');
  await expect(app.text('Second try')).toBeInViewport();
  // A keyboard has no place to shield.
  await app.button('Run again').press('Enter');
  agent.runs[2].finish();
  agent.echo();
  await app.send('Last');
  await expect(app.replies.last()).toHaveText('Re: Last');
  expect(agent.prompts).toEqual(['Work', 'Chat', 'Work', 'Last']);
});

for (const how of ['finger', 'keyboard']) {
  test(`Stop pressed twice by ${how} spares the follow-up`, async ({ app, agent, network }) => {
    await app.begin(agent, 'Work', 'Half');
    await app.send('Next');
    await expect(app.followUps).toHaveCount(1);
    if (how === 'finger') await app.doubleTap(app.stopButton);
    else {
      // The clock stands still, so that a slow machine does not part the two presses.
      await app.page.clock.pauseAt(Date.now() + 5000);
      await app.stopButton.press('Enter');
      await agent.run('Next');
      await app.page.clock.runFor(200);
      await app.stopButton.press('Enter');
      await app.page.clock.resume();
    }

    (await agent.run('Next')).finish('Done');
    await app.expectSettled('Work', 'Next', 'Done');
    expect(network.requests(CANCEL)).toHaveLength(1);
  });
}

test('Withdraw tapped twice withdraws one of two', async ({ app, agent, network }) => {
  const run = await app.begin(agent, 'Work', 'Half');
  for (const text of ['Keep', 'Mistake']) await app.send(text);
  await expect.poll(() => network.requests(MESSAGE)[2]?.events.length).toBeGreaterThan(0);
  await app.doubleTap(app.button('Withdraw').last(), 300);
  await expect(app.text('Withdrawn before it ran')).toBeVisible();

  agent.echo();
  run.finish();
  await app.expectSettled('Work', 'Half', 'Keep', 'Re: Keep', 'Mistake');
  await expect(app.text('too late')).toBeHidden();
});

test('Allow tapped twice does not allow the ask that takes its place', async ({ app, agent }) => {
  const run = await app.begin(agent, 'Work', 'Top');
  run.say('\n\nMore'.repeat(60));
  const second = run.ask('Read the log').then(() => run.ask('Delete the log'));
  await app.doubleTap(app.button('Allow'), 350);
  await expect(app.text('Delete the log')).toBeVisible();
  await app.button('Deny').click();
  expect(await second).toBe('deny');
});
