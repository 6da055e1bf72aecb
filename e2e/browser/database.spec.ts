import { App } from '../support/app.ts';
import { expect, test } from '../support/fixtures.ts';
import { holdSave } from '../support/saves.ts';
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
