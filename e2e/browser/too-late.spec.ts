import { ANSWER, MESSAGE } from '../support/faults.ts';
import { expect, test } from '../support/fixtures.ts';
import { STATUS } from '../support/status.ts';

test.use({ agentKind: 'acp' });

for (const protocol of ['task', 'session']) {
  test(`says that a denial came after another device allowed (${protocol})`, async ({
    app,
    agent,
    gateway,
    network,
  }) => {
    if (protocol === 'session') await app.share();
    const run = await app.begin(agent, 'Tidy', 'One moment.');
    const answer = run.ask('Delete old logs');
    await expect(app.button('Deny')).toBeVisible();
    const outage = network.down();
    await app.button('Deny').click();
    await expect(app.text('Answer: Deny')).toBeVisible();

    const traffic = network.log.flatMap(({ body, events }) => [body, ...events]).join('');
    const ask_id = /"(?:ask_id|requestId)":"(.+?)"/.exec(traffic)![1];
    await gateway.post(`tasks/${gateway.lastTaskId()}/answers`, { ask_id, option_id: 'allow' });
    expect(await answer).toBe('allow');
    outage.lift();
    await app.hurry(expect(app.text('Your answer came too late')).toBeVisible(), 3000);
    run.finish('Deleted.');
    await expect(app.stopButton).toBeHidden();

    await app.reload();
    await expect(app.text('Answer: Allow')).toBeVisible();
    await expect(app.text('Your answer came too late')).toBeVisible();
  });

  test(`shows the reply when Stop comes too late, and says so (${protocol})`, async ({
    app,
    agent,
    gateway,
    network,
  }) => {
    if (protocol === 'session') await app.share();
    const run = await app.begin(agent, 'Work', 'Half');
    const outage = network.down();
    await app.stop();
    run.finish(' done');
    await expect.poll(() => gateway.output).toContain('Task ended');
    outage.lift();
    await app.hurry(app.expectSettled('Work', 'Half done'), 3000);
    await app.reload();
    await expect(app.page.getByRole('main')).toContainText(/Half done.*Stop came too late/s);
    await expect(app.text(STATUS.stopped)).toBeHidden();
  });
}

test('says that a withdrawn message had started, and shows what it did', async ({
  app,
  agent,
  network,
}) => {
  const run = await app.begin(agent, 'Work', 'Half');
  await app.send('Mistake');
  await expect.poll(() => network.requests(MESSAGE)[1]?.events.length).toBeGreaterThan(0);
  const outage = network.down();
  await app.button('Withdraw').click();
  run.finish();
  (await agent.run('Mistake')).say('Already at it');
  outage.lift();
  await app.hurry(expect(app.text('Withdraw came too late')).toBeVisible(), 3000);
  await expect(app.text('Already at it')).toBeVisible();
});

test('calls an answer that counted neither late nor lost', async ({ app, agent, network }) => {
  const run = await app.begin(agent, 'Tidy', 'One moment.');
  network.inject({ kind: 'lose-answer' }, { on: ANSWER, times: 1 });
  const answer = run.ask('Delete old logs');
  await app.button('Deny').click();
  expect(await answer).toBe('deny');
  run.finish();
  await expect(app.stopButton).toBeHidden();
  await expect(app.text('Answer: Deny')).toBeVisible();
  await expect(app.text('too late')).toBeHidden();
});

test('says that a Stop of another device’s run came too late, after a restart', async ({
  app,
  other,
  agent,
  gateway,
  network,
}) => {
  await app.share();
  await other.pair(gateway.url, await gateway.newCode());
  await other.share();
  const run = await other.begin(agent, 'Work', 'Half');
  await app.open('Work');
  await expect(app.messages).toHaveText(['Work', 'Half']);
  const outage = network.down();
  await app.stop();
  run.finish(' done');
  await other.expectSettled('Work', 'Half done');
  await app.reload();
  outage.lift();
  await app.hurry(app.expectSettled('Work', 'Half done'), 3000);
  await expect(app.text(STATUS.lateStop)).toBeVisible();
});
