import { Project } from '../../gateway/testing/project.ts';
import { GatewayProcess } from '../support/gateway-process.ts';
import { panelOf } from '../support/project-fixtures.ts';
import { expect, expectAtRest, test as base } from './fixtures.ts';

const test = base.extend<{ project: Project }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  project: ({}, use, info) => use(Project.init(info.outputPath('project'), { a: 'one\n' })),
  async gateway({ agentFlags, project }, use) {
    await using gateway = await GatewayProcess.start(agentFlags, { cwd: project.path });
    await use(gateway);
  },
});
test.use({ agentKind: 'acp' });

test('has a pocketed task’s changes offline, and then opens the file and undoes it', async ({
  phone,
  agent,
  network,
  project,
}) => {
  const run = await phone.app.begin(agent, 'Work', 'Half');
  await phone.background();
  project.write({ a: 'two\n' });
  run.finish(' done');
  await expectAtRest(phone);
  const outage = network.down();
  await phone.foreground();
  const { button, line, confirm, panel } = panelOf(phone.app);
  await phone.app.button('Changes').click();
  await expect(line('two')).toBeVisible();

  outage.lift();
  await button('Open the file').click();
  await expect(panel.locator('hf-file-view code')).toHaveText(['two']);
  await button('Back').click();
  await button('Undo').click();
  await confirm('Undo');
  await expect.poll(() => project.read('a')).toBe('one\n');
});
