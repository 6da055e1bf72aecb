import { text } from 'node:stream/consumers';
import { ChaosGateway } from '../chaos/gateway.ts';
import { expect, test } from '../support/fixtures.ts';

test.use({ agentKind: 'acp' });

test('finds an archived conversation from another device, and opens its files', async ({
  app,
  other,
  agent,
  gateway,
}) => {
  agent.echo();
  const html = '<script>document.title = "ran"</script>';
  await app.attach(
    { name: 'page.html', mimeType: 'text/html', buffer: Buffer.from(html) },
    { name: 'data.bin', mimeType: 'application/octet-stream', buffer: Buffer.from('bytes') },
  );
  await app.send('Files');
  await expect(app.replies).toHaveCount(1);
  await app.send('About the zeppelin');
  await expect(app.replies.last()).toHaveText('Re: About the zeppelin');
  await expect(app.stopButton).toBeHidden();
  await app.act('Archive');
  await expect(app.row('Files')).toBeHidden();

  await other.pair(gateway.url, await gateway.newCode());
  await other.button(/^Archived/).click();
  await expect(other.row('Files')).toBeVisible();
  await other.page.getByRole('searchbox').fill('zeppelin');
  await other.row('zeppelin').first().click();
  await other.button('page.html').click();
  await expect(other.page.getByRole('dialog', { name: 'page.html' })).toContainText(html);
  await other.button('Close').click();
  const download = other.page.waitForEvent('download');
  await other.button('data.bin').click();
  expect(await text(await (await download).createReadStream())).toBe('bytes');

  await other.button('Unarchive').click();
  await expect(app.row('Files')).toBeVisible();
  await gateway.kill();
  await other.page.getByRole('searchbox').fill('the zeppelin');
  await expect(other.text('could not be asked')).toBeVisible();
  await expect(other.row('zeppelin')).toHaveCount(2);
});

test('keeps what was not sent when another device deletes the conversation', async ({
  app,
  agent,
  gateway,
  network,
  page,
}) => {
  const deleteElsewhere = async (url: string) => {
    const path = `conversations/${url.split('/').at(-1)}`;
    const headers = { authorization: `Bearer ${gateway.token}` };
    expect((await fetch(gateway.url + path, { method: 'DELETE', headers })).ok).toBe(true);
  };
  agent.echo();
  await app.send('First');
  await app.expectSettled('First', 'Re: First');

  // With the clock stopped, the draft is never stored.
  await page.clock.pauseAt(Date.now() + 5000);
  await app.composer.fill('Half a thought');
  const first = page.url();
  await deleteElsewhere(first);
  await expect(async () => {
    await page.clock.runFor(20);
    expect(page.url()).not.toBe(first);
  }).toPass({ intervals: [100] });
  await page.clock.resume();
  await expect(app.messages).toHaveCount(0);
  await expect(app.composer).toHaveValue('Half a thought');

  await app.sendButton.click();
  await app.expectSettled('Half a thought', 'Re: Half a thought');
  network.down();
  await app.send('Sent offline');
  await app.composer.fill('Still typing');
  await deleteElsewhere(page.url());
  network.heal();
  await app.hurry(expect(app.text('Not run')).toBeVisible());
  await app.button('Move to a new chat').click();
  await expect(app.composer).toHaveValue('Sent offline\n\nStill typing');
  expect(agent.prompts).toEqual(['First', 'Half a thought']);
});

test('runs a skipped message on a tap, and continues an interrupted task', async ({
  app,
  agent,
  gateway,
}) => {
  const build = await app.begin(agent, 'Build', 'Building.');
  await app.send('Deploy');
  await expect(app.followUps).toHaveCount(1);
  build.fail('No compiler');
  await expect(app.text('because the one before it failed')).toBeVisible();
  expect(agent.prompts).toEqual(['Build']);

  await app.button('Run it now').click();
  (await agent.run('Deploy')).say('Deploying.');
  await expect(app.arriving).toContainText('Deploying.');
  await gateway.restart();
  await app.hurry(app.button('Continue').click());
  (await agent.run('Continue from where you were interrupted.')).finish('Deployed.');
  await expect(app.replies.last()).toHaveText('Deployed.');
});

test('shows once a turn that a restored gateway finds again in the agent’s session', async ({
  app,
  agent,
  gateway,
}) => {
  const turn = async (text: string, reply: string) => {
    await app.send(text);
    await expect.poll(() => agent.runs.at(-1)?.state).toBe('running');
    agent.runs.at(-1)!.finish(reply);
    await expect(app.replies.last()).toHaveText(reply);
    await expect(app.stopButton).toBeHidden();
  };
  const restorable = new ChaosGateway(gateway);
  await turn('Go on', 'One');
  restorable.backUp();
  await turn('Go on', 'Two');
  await restorable.restore(() => undefined);
  agent.runs[0].session.addDeskTurn('Go on', 'One');
  await app.reload();
  await turn('Last', 'Four');
  await app.reload();
  await app.expectSettled('Go on', 'One', 'Go on', 'Two', 'Go on', 'One', 'Last', 'Four');
  await expect(app.page.getByText('From the desk')).toHaveCount(1);
});
