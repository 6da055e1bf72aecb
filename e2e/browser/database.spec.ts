import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { App } from '../support/app.ts';
import { expect, test } from '../support/fixtures.ts';
import { holdPut, holdSave, leaveOldCopy, readStored } from '../support/saves.ts';
import { STATUS } from '../support/status.ts';

test('keeps the database through a reload during a save, and sends nothing unsaved', async ({
  app,
  agent,
  network,
}) => {
  agent.echo();
  await app.send('Kept');
  await app.expectSettled('Kept', 'Re: Kept');

  const saving = await holdSave(app.page, 'Unsaved');
  await app.composer.fill('Unsaved');
  await app.sendButton.click();
  await saving();
  await expect(app.composer).toHaveValue('Unsaved');
  network.down();
  await app.reload();
  await app.expectSettled('Kept', 'Re: Kept');
  expect(agent.prompts).toEqual(['Kept']);
});

test('moves the first release’s database though a tab dies at it, and survives a full disk', async ({
  visitor: app,
  network,
  context,
}, info) => {
  const { page } = app;
  const url = network.url.replace('127.0.0.1', 'gateway.lan');
  const oldCopyExists = () =>
    page.evaluate(() =>
      indexedDB.databases().then((all) => all.some(({ name }) => /jeep/.test(name!))),
    );
  await page.goto(`${url}info`);
  const file = info.outputPath('app.db');
  copyFileSync(join(import.meta.dirname, '../formats/app-v2.db'), file);
  {
    using db = new DatabaseSync(file);
    db.prepare('UPDATE servers SET base_url = ?').run(url);
  }
  const oldCopy = readFileSync(file);
  // With the browser's own overhead, there is room for one copy, but not for two.
  const devtools = await context.newCDPSession(page);
  const { origin } = new URL(url);
  await devtools.send('Storage.overrideQuotaForOrigin', {
    origin,
    quotaSize: oldCopy.length * 2.2,
  });
  await leaveOldCopy(page, oldCopy);
  await page.goto(url);
  await expect(app.text(/Nothing was deleted.*free space/)).toBeVisible();
  await page.goto(`${url}info`);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin });

  const dying = await context.newPage();
  await dying.addInitScript(holdPut, 'Whole: 你好');
  await dying.goto(url);
  await dying.waitForFunction(() => 'saveHeld' in window);
  await dying.close();
  expect(await readStored(page)).toHaveLength(0);
  expect(await oldCopyExists()).toBe(true);

  await page.goto(url);
  await app.open('Stored in version 2');
  await expect(app.messages).toContainText(['Stored in version 2', 'Whole: 你好', 'Still pending']);
  expect(await oldCopyExists()).toBe(false);
});

// Plain HTTP has no Web Locks, so the lock is another there.
for (const host of ['127.0.0.1', 'gateway.lan'])
  test(`lets one tab own the data, and another take over mid-reply, on ${host}`, async ({
    visitor: app,
    agent,
    context,
    gateway,
    network,
  }) => {
    await app.pair(network.url.replace('127.0.0.1', host), gateway.code);
    const run = await app.begin(agent, 'Work', 'Half');
    const second = new App(await context.newPage());
    await second.page.goto(app.page.url());
    await expect(second.text(STATUS.otherTab)).toBeVisible();
    await expect(second.composer).toBeHidden();

    await second.button('Use it here').click();
    await expect(app.text(STATUS.otherTab)).toBeVisible();
    run.finish(' done');
    await second.expectSettled('Work', 'Half done');
    agent.echo();
    await second.send('More');
    await second.expectSettled('Work', 'Half done', 'More', 'Re: More');

    await app.button('Use it here').click();
    await app.expectSettled('Work', 'Half done', 'More', 'Re: More');
    expect(agent.prompts).toEqual(['Work', 'More']);
  });
