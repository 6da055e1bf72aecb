import { expect, test } from '../support/fixtures.ts';
import { STATUS } from '../support/status.ts';

test.use({ agentKind: 'acp' });

test('has keys for the desk, and counts what needs the user in the title and the badge', async ({
  app,
  agent,
}) => {
  const { page } = app;
  const badge = await page.evaluateHandle(() => {
    const shown = { count: 0 };
    navigator.setAppBadge = async (count = 0) => void (shown.count = count);
    return shown;
  });
  const newChat = async () => {
    await page.keyboard.press('ControlOrMeta+Shift+O');
    await expect(app.messages).toHaveCount(0);
    await expect(app.composer).toBeEditable();
    await expect(app.composer).toBeFocused();
  };
  const asking = await app.begin(agent, 'Asking', 'Wait');
  await newChat();
  const finished = await app.begin(agent, 'Finished', 'Done');
  await newChat();
  const stopped = await app.begin(agent, 'Stopped', 'Half');
  await expect(page).toHaveTitle('Holdfast');
  void asking.ask('Delete old logs');
  finished.finish();
  await expect(page).toHaveTitle('(2) Holdfast');
  await expect.poll(() => badge.jsonValue()).toEqual({ count: 2 });

  await app.send('Queued');
  await page.keyboard.press('ControlOrMeta+.');
  await expect(app.text(STATUS.stopped)).toBeVisible();
  await expect.poll(() => stopped.state).toBe('cancelled');

  await page.keyboard.press('ControlOrMeta+J');
  await app.expectSettled('Finished', 'Done');
  await expect(page).toHaveTitle('(1) Holdfast');
  await page.keyboard.press('ControlOrMeta+J');
  await app.button('Allow').click();
  await expect(page).toHaveTitle('Holdfast');
  await expect.poll(() => badge.jsonValue()).toEqual({ count: 0 });

  for (const width of [1280, 400]) {
    await page.setViewportSize({ width, height: 700 });
    await expect(app.button('Conversations')).toBeVisible({ visible: width === 400 });
    await app.composer.focus();
    await page.keyboard.press('ControlOrMeta+K');
    await expect(page.getByRole('searchbox')).toBeFocused();
  }
});

test('takes files that are dropped anywhere in the window, or pasted', async ({ app, agent }) => {
  const give = (type: 'drop' | 'paste', name: string) => {
    const target = type === 'drop' ? app.page.getByRole('searchbox') : app.composer;
    return target.evaluate(
      (element, [type, name]) => {
        const data = new DataTransfer();
        data.items.add(new File([`In ${name}`], name, { type: 'text/plain' }));
        const init = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
        const event = type === 'drop' ? new DragEvent(type, init) : new ClipboardEvent(type, init);
        element.dispatchEvent(event);
        return event.defaultPrevented;
      },
      [type, name],
    );
  };
  expect(await give('drop', 'dropped.txt')).toBe(true);
  await expect(app.text('dropped.txt')).toBeVisible();
  await give('paste', 'pasted.txt');
  await expect(app.text('pasted.txt')).toBeVisible();
  await app.send('Read');
  const { files } = await agent.run('Read');
  expect(files.map(({ bytes }) => String(bytes))).toEqual(['In dropped.txt', 'In pasted.txt']);
});
