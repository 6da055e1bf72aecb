import { expect, test } from '../support/fixtures.ts';
import { expectStored, readStored } from '../support/saves.ts';

test.use({ agentKind: 'acp' });

for (const protocol of ['task', 'session']) {
  test(`a deleted conversation leaves no word in the database, even if it ran (${protocol})`, async ({
    app,
    agent,
    network,
  }) => {
    if (protocol === 'session') await app.share();
    const first = await app.begin(agent, 'Secret question', 'Secret reply');
    first.tool({ id: 't', title: 'Secret tool', status: 'completed', output: 'Secret output' });
    first.finish();
    await expect(app.stopButton).toBeHidden();
    const run = await app.begin(agent, 'Secret task', 'Secret draft');
    await app.composer.fill('Secret thought');
    await expectStored(app.page, 'Secret thought');

    const outage = network.down();
    await app.deleteRunning();
    const holds = async (text: string) => (await readStored(app.page)).includes(text);
    await app.hurry(expect.poll(() => holds('Secret question')).toBe(false));
    outage.lift();
    await app.hurry(expect.poll(() => run.state).toBe('cancelled'), 3000);
    await app.hurry(expect.poll(() => holds('Secret')).toBe(false), 3000);

    agent.echo();
    await app.reload();
    await app.send('Hello');
    await app.expectSettled('Hello', 'Re: Hello');
    await expect(app.row('')).toHaveCount(1);
    expect(await holds('Secret')).toBe(false);
  });
}

test('the next user finds neither the draft nor the search of the last', async ({
  app,
  agent,
  gateway,
  network,
}) => {
  const signOut = async (user: string) => {
    await app.openServer(new RegExp(user));
    await app.button('Sign out').click();
    await app.page.getByRole('alertdialog').getByRole('button', { name: 'Sign out' }).click();
    await expect(app.page).toHaveURL(/#\/connect/);
  };
  agent.echo();
  await app.send('Private words');
  await app.expectSettled('Private words', 'Re: Private words');
  await app.newChat();
  await app.composer.fill('Private draft');
  const drafted = app.page.url();
  await app.page.getByRole('searchbox').fill('private');
  await expect(app.page.getByRole('link', { name: 'Re: Private words' })).toBeVisible();
  await signOut('owner');

  await app.pair(network.url, await gateway.newCode('bob'));
  await expect(app.composer).toHaveValue('');
  await expect(app.page.getByRole('searchbox')).toHaveValue('');
  await expect(app.text('Private')).toBeHidden();
  await app.page.goto(drafted);
  await expect(app.page).not.toHaveURL(drafted);
  await expect(app.composer).toHaveValue('');

  await signOut('bob');
  await app.pair(network.url, await gateway.newCode());
  await expect(app.composer).toHaveValue('Private draft');
});
