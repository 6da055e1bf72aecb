import { expect, test } from '../support/fixtures.ts';
import { setHidden } from '../support/freeze.ts';
import { expectStored } from '../support/saves.ts';

test('renames, pins, searches, exports and deletes conversations, and keeps a draft for each', async ({
  app,
  agent,
}) => {
  const { page } = app;
  const run = await app.begin(agent, '请修复登录页面 <b>', 'On it');
  await app.composer.fill('Half a thought');
  await app.newChat();
  await expect(app.composer).toHaveValue('');
  run.finish();
  await expect(app.row('请修复登录页面 <b>')).toHaveAccessibleName(/Unread/);
  agent.echo();
  await app.send('Second');
  await app.expectSettled('Second', 'Re: Second');

  await page.getByRole('searchbox').fill('ON IT');
  await page.getByRole('link', { name: 'On it' }).click();
  await page.getByRole('searchbox').clear();
  await expectStored(page, 'Half a thought');
  await app.reload();
  await expect(app.composer).toHaveValue('Half a thought');
  await app.act('Rename');
  await page.getByRole('textbox', { name: 'Title' }).fill(' Login / <i> ');
  await app.button('Save').click();
  await app.act('Pin');
  await expect(app.row('').first()).toHaveAccessibleName(/^Login \/ <i>.*Pinned$/);

  expect(await app.exported()).toBe(
    '# Login / <i>\n\n## You\n\n请修复登录页面 <b>\n\n## Agent\n\nOn it\n',
  );

  await app.act('Delete');
  await expect(app.row('Login')).toBeHidden();
  await app.button('Undo').click();
  await app.open('Login');
  await app.expectSettled('请修复登录页面 <b>', 'On it');
});

test('copies, edits and runs messages again, and leaves Enter to an input method', async ({
  app,
  agent,
  context,
}) => {
  await context.grantPermissions(['clipboard-read']);
  const clipboard = () => app.page.evaluate(() => navigator.clipboard.readText());
  await app.composer.fill('Code');
  await app.composer.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await app.composer.press('Shift+Enter');
  await expect(app.composer).toHaveValue('Code\n');
  await app.composer.press('Enter');
  (await agent.run('Code')).finish('See:\n```sh\nls <dir>\n```');
  await app.button('Copy').click();
  expect(await clipboard()).toBe('See:\n```sh\nls <dir>\n```');
  await app.button('Copy code').click();
  expect(await clipboard()).toBe('ls <dir>');

  agent.echo();
  await app.button('More actions').last().click();
  await app.button('Run again').click();
  await expect(app.replies.last()).toHaveText('Re: Code');
  await app.button('More actions').first().click();
  await app.button('Edit and send again').click();
  await expect(app.composer).toHaveValue('Code');
  expect(agent.prompts).toEqual(['Code', 'Code']);
});

test('follows a reply only at the bottom, renders nothing while hidden, and announces it once', async ({
  app,
  agent,
}) => {
  const { page } = app;
  const announced = await page.evaluateHandle(() => {
    const said: string[] = [];
    Object.assign(Element.prototype, { ariaNotify: (text: string) => said.push(text) });
    return said;
  });
  const run = await app.begin(agent, 'Work', 'Top');
  run.say('\n\nMore'.repeat(80), '\n\nMiddle');
  await expect(app.text('Middle')).toBeInViewport();
  await page.mouse.move(700, 300);
  await page.mouse.wheel(0, -9000);
  await expect(app.text(/^Top$/)).toBeInViewport();
  run.say('\n\nBottom');
  await expect(app.text('Bottom')).not.toBeInViewport();
  await app.button('Jump to latest').click();
  await expect(app.text('Bottom')).toBeInViewport();
  await page.waitForFunction(() => document.getAnimations().length === 0);

  await setHidden(page, true);
  run.say('\n\nUnseen');
  await app.hurry(expectStored(page, 'Unseen'), 5000);
  await expect(app.text('Unseen')).toBeHidden();
  await setHidden(page, false);
  await expect(app.text('Unseen')).toBeInViewport();
  run.finish();
  await expect(app.arriving).toHaveCount(0);
  expect(await announced.jsonValue()).toEqual([expect.stringMatching(/^Finished\. Top.*Unseen$/s)]);
});

test('names why a connection test fails, and keeps secrets out of the diagnostics', async ({
  app,
  agent,
  network,
}) => {
  await app.begin(agent, 'Private words', 'Private reply');
  await app.openServer();
  const causes = [
    [{ kind: 'lose-request' }, 'could not be reached'],
    [{ kind: 'status', status: 401 }, 'sign in again'],
    [{ kind: 'login-redirect' }, 'redirect or a login page'],
    [{ kind: 'status', status: 404 }, 'not a supported server'],
  ] as const;
  for (const [fault, cause] of causes) {
    network.inject(fault);
    await app.button('Test the connection').click();
    await expect(app.page.getByRole('alert')).toContainText(cause);
    network.heal();
  }
  await app.button('Back').click();
  await app.page.getByRole('link', { name: 'Diagnostics' }).click();
  await expect(app.page.locator('pre')).toContainText('"link": "live"');
  await expect(app.page.locator('pre')).not.toContainText(/hf_|Private|127\.0/);
});

test.describe('in a browser on Android', () => {
  test.use({ userAgent: 'Mozilla/5.0 (Linux; Android 16) Chrome/156 Mobile' });

  test('a pairing link offers the app without spending its code', async ({
    visitor: app,
    gateway,
  }) => {
    await app.page.goto(`${gateway.url}#pair=${gateway.code}`);
    const link = `holdfast://pair?${new URLSearchParams({ url: gateway.url, code: gateway.code })}`;
    await expect(app.page.getByRole('link', { name: 'Open in the app' })).toHaveAttribute(
      'href',
      link,
    );
    await app.button('Continue in the browser').click();
    await expect(app.composer).toBeEditable();
  });
});
