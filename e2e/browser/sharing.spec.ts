import { SEND_FRAME } from '../support/faults.ts';
import { expect, test } from '../support/fixtures.ts';
import { STATUS } from '../support/status.ts';

test.describe('with an agent that asks', () => {
  test.use({ agentKind: 'acp' });

  test('starts a task at the desk, and follows and answers it on another device', async ({
    app: desk,
    other: phone,
    agent,
    gateway,
  }) => {
    await phone.pair(gateway.url, await gateway.newCode());
    await phone.share();
    const run = await desk.begin(agent, 'Work', 'Half');
    await phone.open('Work');
    await expect(phone.messages).toHaveText(['Work', 'Half']);

    const answer = run.ask('Go on?');
    await expect(desk.button('Allow')).toBeVisible();
    await phone.button('Allow').click();
    expect(await answer).toBe('allow');
    await expect(desk.button('Allow')).toBeHidden();
    run.finish(' done');
    for (const device of [desk, phone]) {
      await expect(device.stopButton).toBeHidden();
      await expect(device.replies).toHaveText([/Half.*Go on\?.*Allow.*done/s]);
      await expect(device.arriving).toHaveCount(0);
    }

    // The desk's own conversation does not come back a second time as a session.
    await desk.share();
    await phone.newChat();
    await phone.attach({ name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('Notes') });
    const second = await phone.begin(agent, 'More', 'Going');
    expect(String(second.files[0].bytes)).toBe('Notes');
    await desk.open('More');
    await expect(desk.row('Work')).toHaveCount(1);
    await desk.stopButton.click();
    await expect(phone.text(STATUS.stopped)).toBeVisible();
    expect(agent.prompts).toEqual(['Work', 'More']);
  });
});

test('runs once when the acknowledgement is lost, and has the whole text after a reload', async ({
  app,
  agent,
  network,
}) => {
  await app.share();
  network.inject({ kind: 'mute' }, { on: SEND_FRAME, times: 1 });
  await app.send('Work');
  const run = await agent.run('Work');
  run.say('One');
  await app.reload();
  await expect(app.arriving).toHaveText('One');
  network.cut();
  run.say(' two');
  await app.hurry(expect(app.arriving).toHaveText('One two'));
  run.finish();
  await app.expectSettled('Work', 'One two');
  expect(agent.prompts).toEqual(['Work']);
});

test.describe('with the demo agent', () => {
  test.use({ agentFlags: [[], { scope: 'test' }] });

  test('shows nested sub-agents that outlive their parent', async ({ app }) => {
    await app.share();
    await app.send('team');
    const subagents = app.page.getByRole('region', { name: 'Sub-agents' });
    await expect(subagents.getByRole('link', { name: 'Fact checker Running' })).toBeVisible();
    await expect(app.stopButton).toBeHidden();
    await subagents.getByRole('link', { name: 'Fact checker Finished' }).click();
    await app.expectSettled('check', 'The scripted facts hold.');
  });
});
