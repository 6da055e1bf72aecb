import { MESSAGE } from '../support/faults.ts';
import { expect, test } from '../support/fixtures.ts';
import { STATUS } from '../support/status.ts';
import { allowStreamsOnly } from './streams-only.ts';

test.use({ agentKind: 'acp' });

for (const protocol of ['task', 'session']) {
  test(`keeps the text of a stopped, a failed and an interrupted reply (${protocol})`, async ({
    app,
    agent,
    gateway,
  }) => {
    if (protocol === 'session') await app.share();
    await app.begin(agent, 'First', 'Rome was founded');
    await app.stopButton.click();
    await expect(app.text(STATUS.stopped)).toBeVisible();
    (await app.begin(agent, 'Second', 'Carthage fell')).fail('Out of memory');
    await expect(app.text('Out of memory')).toBeVisible();
    await app.begin(agent, 'Third', 'Athens rose');
    await gateway.restart();
    await app.hurry(app.expectSettled('First', 'Second', 'Third'), 3000);

    await app.reload();
    const chat = app.page.getByRole('main');
    await expect(chat).toContainText(
      /First.*Rome was founded.*Stopped.*Second.*Carthage fell.*Failed.*Third.*Athens rose.*Failed/s,
    );
    await expect(chat.getByText(STATUS.unfinished)).toHaveCount(3);
    expect(await app.exported()).toContain(
      `First\n\n## Agent\n\nRome was founded\n\n> Stopped\n\n> ${STATUS.unfinished}\n\n## You`,
    );
    await app.page.getByRole('searchbox').fill('CARTHAGE');
    await expect(app.page.getByRole('link', { name: 'Carthage fell' })).toBeVisible();
  });

  test(`says that a reply was cut off or empty, and continues it (${protocol})`, async ({
    app,
    agent,
  }) => {
    if (protocol === 'session') await app.share();
    await app.send('Quiet');
    (await agent.run('Quiet')).finish();
    await expect(app.text('The agent ended with no reply.')).toBeVisible();

    (await app.begin(agent, 'Essay', 'Rome was')).cutOff();
    await expect(app.text('The reply was cut off')).toBeVisible();
    await app.composer.fill('Half a thought');
    agent.echo();
    await app.doubleTap(app.button('Continue'));
    await expect(app.replies.last()).toHaveText(/^Re: Continue/);
    await expect(app.replies.nth(1)).toHaveText('Rome was');
    await expect(app.composer).toHaveValue('Half a thought');
    await expect(app.button('Continue')).toBeHidden();
    expect(agent.prompts).toHaveLength(3);
  });
}

test('says only what is known of a task whose server is out of reach', async ({
  app,
  agent,
  gateway,
  network,
  context,
}) => {
  allowStreamsOnly(network);
  const deaf = network.inject({ kind: 'mute' }, { on: MESSAGE });
  await app.send('Work');
  const run = await agent.run('Work');
  await expect(app.text(STATUS.notConfirmed)).toBeVisible();
  const outage = network.down();
  await app.reload();
  await context.setOffline(true);
  await expect(app.text('Not confirmed. It may have reached the server')).toBeVisible();
  await expect(app.row('Work')).toHaveAccessibleName(/Not confirmed/);

  deaf.lift();
  outage.lift();
  await context.setOffline(false);
  run.say('Half');
  await app.hurry(expect(app.arriving).toHaveText('Half'), 3000);
  await gateway.kill();
  await app.hurry(expect(app.text('The task may still be running')).toBeVisible(), 3000);
});
