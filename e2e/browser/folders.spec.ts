import { mkdirSync, rmdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MESSAGE } from '../support/faults.ts';
import { expect, test as base } from '../support/fixtures.ts';
import { expectStored } from '../support/saves.ts';

const test = base.extend<{ project: string }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  async project({}, use, info) {
    const project = info.outputPath('project');
    mkdirSync(project, { recursive: true });
    await use(project);
  },
  async agentFlags({ project }, use) {
    const agents = {
      first: { name: 'First', exec: 'echo first' },
      second: { name: 'Second', exec: 'basename "$PWD"', roots: ['.'] },
    };
    const config = join(project, '../config.json');
    writeFileSync(config, JSON.stringify({ agents }));
    await use(['--config', config]);
  },
});

test.beforeEach(async ({ app }) => {
  await expect(app.button('Choose a folder')).toBeHidden();
  await app.page.getByRole('combobox', { name: 'Agent' }).selectOption('Second');
  await app.button('Choose a folder').click();
  await app.page.locator('hf-chat-setup .row').click();
  await app.button('project').click();
  await expect(app.text(/Folder: .*project$/)).toBeVisible();
});

test('a draft returns with its agent and its folder', async ({ app, network }) => {
  await app.button('Up one folder').click();
  await app.button('project').click();
  await app.composer.fill('Where am I?');
  await expectStored(app.page, 'Where am I?');
  await app.page.goto('about:blank');
  await app.page.goto(network.url);
  await expect(app.composer).toHaveValue('Where am I?');
  await expect(app.text(/Folder: .*project$/)).toBeVisible();
  await app.sendButton.click();
  await app.expectSettled('Where am I?', 'project');
  await expect(app.page.locator('ion-title')).toContainText(/Second.*project.*127\.0\.0\.1/);
});

test('a message refused for a missing folder waits for Retry, through a restart', async ({
  app,
  network,
  project,
}) => {
  rmdirSync(project);
  await app.send('Where am I?');
  await app.button('Retry').click();
  await expect.poll(() => network.requests(MESSAGE)).toHaveLength(2);
  await expect(app.page.getByRole('status')).toContainText(project);

  mkdirSync(project);
  await app.reload();
  await app.page.clock.fastForward('02:00');
  await expect(app.page.getByRole('status')).toContainText(project);
  expect(network.requests(MESSAGE)).toHaveLength(2);
  await app.button('Retry').click();
  await app.expectSettled('Where am I?', 'project');
});
