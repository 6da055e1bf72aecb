import type { Locator } from '@playwright/test';
import { expect, test } from '../support/fixtures.ts';

test.use({ agentKind: 'acp', viewport: { width: 360, height: 740 } });

test('can be used by keyboard alone', async ({ app, agent }) => {
  const { page } = app;
  const { keyboard } = page;
  const use = async (control: Locator, key = 'Tab') => {
    await expect(control).toBeVisible();
    for (let presses = 0; !(await control.evaluate((it) => it.matches(':focus'))); presses++) {
      expect(presses, `${control} is out of reach`).toBeLessThan(30);
      await keyboard.press(key);
    }
    await keyboard.press('Enter');
  };
  const act = async (name: string) => {
    await use(app.button('Conversation actions'), 'Shift+Tab');
    await use(app.button(name));
    await expect(page.locator('ion-action-sheet')).toHaveCount(0);
  };
  const heading = page.getByRole('heading', { level: 1 });

  await expect(app.composer).toBeFocused();
  await keyboard.type('Tidy\n');
  const run = await agent.run('Tidy');
  run.tool({ id: 'logs', title: 'rm old.log', status: 'in_progress' });
  const answer = run.ask('Delete old logs');
  await use(app.button('Allow'), 'Shift+Tab');
  expect(await answer).toBe('allow');

  await act('Rename');
  await expect(page.getByRole('textbox', { name: 'Title' })).toBeFocused();
  await keyboard.type('Logs\n');
  await expect(heading).toHaveText('Logs');
  await expect(page.getByRole('alertdialog')).toHaveCount(0);

  await act('Delete');
  const warning = page.getByRole('alertdialog');
  await expect(warning).toContainText('unfinished work');
  await use(warning.getByRole('button', { name: 'Delete' }));
  await expect(warning).toHaveCount(0);
  await expect(heading).toHaveText('New chat');
  await app.button('Conversations').click({ trial: true });
  await use(app.button('Undo'));
  await expect(heading).toHaveText('Logs');
  expect(run.state).toBe('running');

  await use(app.button('Conversations'), 'Shift+Tab');
  await use(page.getByRole('link', { name: 'Settings' }));
  await use(app.button('Add a device'));
  await expect(app.text('#pair=')).toBeVisible();
  await use(app.button('Back'), 'Shift+Tab');
  await use(app.stopButton);
  await expect.poll(() => run.state).toBe('cancelled');
});
