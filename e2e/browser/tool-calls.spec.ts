import { text } from 'node:stream/consumers';
import { expect, test } from '../support/fixtures.ts';

test.use({ agentKind: 'acp' });

const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

/** An output that is too long for the compact view, so that its start must be fetched. */
const long = (start: string, end = '') => `${start}\n${'and so on\n'.repeat(300)}${end}`;

test('folds a run of tools, and fetches a body when its card is opened or exported', async ({
  app,
  agent,
  network,
  page,
}) => {
  const run = await app.begin(agent, 'Fix it', 'Looking.');
  for (let step = 1; step <= 30; step++)
    run.tool({
      id: `${step}`,
      title: `Step ${step}.`,
      status: 'completed',
      output: long(`Body ${step}.`),
    });
  const tests = { id: 'tests', title: 'npm test', status: 'in_progress' } as const;
  run.tool({ ...tests, output: long('Starting', '1 passed') });
  await expect(app.button('Used 31 tools')).toBeVisible();
  await expect(app.text('1 passed')).toBeVisible();
  await expect(app.text('Step 7.')).toBeHidden();

  await app.text('npm test').click();
  await expect(app.text('Starting')).toBeVisible();
  run.tool({ ...tests, output: long('Starting', '1 passed, 2 passed') });
  await expect(app.text('2 passed')).toBeVisible();
  run.tool({
    ...tests,
    status: 'failed',
    output: long('Starting', '1 broke'),
    exitCode: 2,
    image: PIXEL,
  });
  await expect(app.text('Exit code 2')).toBeVisible();
  await expect(app.arriving.getByRole('img')).toHaveJSProperty('naturalWidth', 1);

  // A stopped task's reply moves out of its article, and what was open stays open.
  await app.button(/^Used 31 tools/).click();
  await expect(app.text('Step 1.')).toBeInViewport();
  await app.button('Jump to latest').click();
  await app.stopButton.click();
  await expect(app.button('Run again')).toBeVisible();
  await expect(app.text(/Starting[^]*1 broke/)).toBeVisible();

  network.down();
  await app.text('Step 29.').click();
  await expect(app.text('The details are on the server.')).toBeVisible();
  const download = page.waitForEvent('download');
  await app.act('Export as Markdown');
  await app.button('Export').click();
  expect(await text(await (await download).createReadStream())).toContain('could not be fetched');

  network.heal();
  await app.button('Retry').click();
  await expect(app.text('Body 29.')).toBeVisible();
  expect((await app.exported()).match(/^Body \d+\.$/gm)).toHaveLength(30);
});
