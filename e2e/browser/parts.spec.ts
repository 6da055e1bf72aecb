import { expect, test } from '../support/fixtures.ts';
import { STATUS } from '../support/status.ts';

test.use({ agentKind: 'acp' });

test('stores a reply’s parts in order, and the tools that ran before a Stop or an error', async ({
  app,
  agent,
  network,
}) => {
  const run = await app.begin(agent, 'Fix it', 'Looking.');
  run.think('Perhaps the parser');
  run.tool({ id: 'a', title: 'Run the tests', status: 'in_progress' });
  await expect(app.arriving).toContainText('Run the tests');
  run.tool({ id: 'a', title: 'Run the tests', status: 'completed', output: '<b>3</b> passed' });
  run.finish('All fixed.');
  await expect(app.stopButton).toBeHidden();

  const stopped = await app.begin(agent, 'Clean up', 'Cleaning.');
  stopped.tool({ id: 'b', title: 'Delete the cache', status: 'in_progress' });
  await expect(app.arriving).toContainText('Delete the cache');
  await app.stopButton.click();
  await expect(app.text(STATUS.stopped)).toBeVisible();

  const failed = await app.begin(agent, 'Deploy', 'Deploying.');
  failed.tool({ id: 'c', title: 'Push the image', status: 'failed' });
  failed.fail('No registry');
  await expect(app.text('No registry')).toBeVisible();

  network.down();
  await app.reload();
  await expect(app.replies).toHaveText([/Looking\..*Thinking.*Run the tests.*All fixed\./s]);
  await app.text('Thinking').click();
  await expect(app.text('Perhaps the parser')).toBeVisible();
  await app.text('Run the tests').click();
  await expect(app.text('<b>3</b> passed')).toBeVisible();
  await expect(app.text('Delete the cache')).toBeVisible();
  await expect(app.text('Push the image')).toBeVisible();
});

test('shows a reply as it was meant, on a small phone', async ({ app, agent, page }) => {
  await page.setViewportSize({ width: 360, height: 720 });
  const run = await app.begin(agent, 'מה שבור?', 'Looking.');
  run.tool({
    id: 'a',
    title: 'npm test',
    status: 'failed',
    output: '1%\r\x1b[31mFAIL\x1b[0m cart',
  });
  run.say('**重要：**请先备份 [cart.js](src/cart.js:12), $HOME/$USER \x1b[3');
  await expect(app.arriving).toContainText('$HOME/$USER');
  run.finish('2mok\x1b[0m\n\n`npm` מריץ בדיקות.\n\n', `$$\\overline{x} = ${'a + '.repeat(40)}z$$`);

  await expect(app.replies.locator('strong')).toHaveText('重要：');
  await expect(app.text('重要：请先备份 cart.js, $HOME/$USER ok')).toBeVisible();
  await expect(app.text('מריץ בדיקות')).toHaveCSS('direction', 'rtl');
  await expect(app.replies.locator('.tml-overline')).toHaveCSS('border-top-style', 'solid');
  await app.text('npm test').click();
  await expect(app.replies.locator('pre')).toHaveText('FAIL cart');
});
