import { expect, test } from '../support/fixtures.ts';
import { setHidden } from '../support/freeze.ts';

test.use({ agentKind: 'acp' });

test('opens on what other devices left, most urgent first, and answers a short ask in place', async ({
  app,
  desk,
  agent,
  network,
}) => {
  const { page } = app;
  await page.goto('about:blank');
  const begin = async (text: string) => {
    await desk.newChat();
    return desk.begin(agent, text, 'Started.');
  };
  const [asks, plans, fails, ends, runs] = [
    await begin('Asks'),
    await begin('Plans'),
    await begin('Fails'),
    await begin('Ends'),
    await begin('Runs'),
  ];
  await desk.newChat();
  const answer = asks.ask('Delete old logs');
  void plans.session.askPlan('# A long plan');
  fails.fail('Out of credit');
  ends.finish(' **All** done');
  runs.tool({ id: 't', title: 'npm test', status: 'in_progress' });

  await page.goto(network.url);
  const main = page.getByRole('main');
  const group = (name: string) => main.getByRole('region', { name });
  await expect(main.getByRole('heading', { level: 2 })).toHaveText([
    'Needs your answer',
    'Failed',
    'Finished',
    'Running',
  ]);
  await expect(group('Failed')).toContainText(/Fails.*Out of credit/s);
  await expect(group('Finished')).toContainText(/Ends.*127\.0\.0\.1.*Started\. All done/s);
  await app.hurry(expect(group('Running')).toContainText(/Runs.*npm test/s));
  await expect(group('Needs your answer').getByRole('link')).toHaveCount(2);
  await expect(group('Needs your answer')).not.toContainText('A long plan');

  await app.button('Allow').click();
  expect(await answer).toBe('allow');
  await expect(group('Running')).toContainText('Asks');

  await app.composer.pressSequentially('New');
  await expect(main.getByRole('heading', { level: 1 })).toHaveText('New chat');
  await expect(app.composer).toHaveValue('New');
  await app.button('Overview').click();
  await group('Finished').getByRole('link').click();
  await app.expectSettled('Ends', 'Started. All done');
  expect(agent.prompts).toHaveLength(5);
});

test('returns to the overview after a long absence, unless the open chat has news', async ({
  app,
  agent,
}) => {
  const { page } = app;
  const other = await app.begin(agent, 'Other', 'Half');
  await app.newChat();
  const own = await app.begin(agent, 'Own', 'Half');
  await page.setViewportSize({ width: 360, height: 740 });
  const heading = page.getByRole('heading', { level: 1 });
  const beAway = async () => {
    await setHidden(page, true);
    await page.clock.fastForward('10:00');
    await setHidden(page, false);
  };
  other.finish();
  await expect(app.button('Conversations')).toHaveAccessibleDescription('Others that need you: 1');
  await beAway();
  own.finish();
  await app.hurry(app.expectSettled('Own', 'Half'));
  await expect(heading).toHaveText('Own');
  await page.clock.fastForward(5000);
  await expect(async () => {
    await beAway();
    await expect(heading).toHaveText('Overview', { timeout: 2000 });
  }).toPass();

  await page.getByRole('main').getByRole('link', { name: 'Other' }).click();
  await app.expectSettled('Other', 'Half');
  await page.goto(new URL('#/', page.url()).href);
  await expect(heading).toHaveText('New chat');
  await expect(app.composer).toBeFocused();
});
