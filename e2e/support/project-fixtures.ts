import { Project } from '../../gateway/testing/project.ts';
import type { App } from './app.ts';
import { expect, test as base } from './fixtures.ts';
import { GatewayProcess } from './gateway-process.ts';

/** Playwright's `test`, with a gateway whose agent works in a git repository. */
export const test = base.extend<{ project: Project }>({
  agentKind: 'acp',

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  project: ({}, use, info) => use(Project.init(info.outputPath('project'))),

  async gateway({ agentFlags, project }, use, info) {
    await using gateway = await GatewayProcess.start(agentFlags, { cwd: project.path });
    await use(gateway);
    if (info.status !== info.expectedStatus) await info.attach('gateway', { body: gateway.output });
  },
});

/** The panel beside a chat, as a user sees it. */
export function panelOf(app: App) {
  const panel = app.page.locator('hf-side-panel');
  const button = (name: string) =>
    panel.getByRole('button', { name, exact: true }).filter({ visible: true });
  const dialog = app.page.getByRole('alertdialog');
  return {
    panel,
    button,
    dialog,
    file: (path: string) => panel.getByRole('region', { name: path, exact: true }),
    line: (text: string) => panel.locator('.line:not(.twin):visible').filter({ hasText: text }),
    async comment(code: string, text: string) {
      await this.line(code).locator('code').click();
      await this.line(code).getByRole('textbox', { name: 'Comment' }).fill(text);
    },
    async confirm(action: string) {
      await dialog.getByRole('button', { name: action }).click();
      await expect(dialog.getByRole('button', { name: action })).toBeHidden();
    },
  };
}
