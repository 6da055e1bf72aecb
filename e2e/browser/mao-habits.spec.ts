// What a real Mao does that a kinder server would hide.
import { SEND_FRAME } from '../support/faults.ts';
import { expect } from '../support/fixtures.ts';
import { STATUS } from '../support/status.ts';
import { test } from './mao-fixtures.ts';

const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);

test.use({ auth: 'query' });

test('sends the next message once a stopped run has wound down', async ({ user, agent, mao }) => {
  await user.begin(agent, 'Work', 'Half');
  const windDown = mao.stall();
  await user.stopButton.click();
  await expect(user.text(STATUS.stopped)).toBeVisible();
  agent.echo();
  await user.send('Next');
  await expect.poll(() => mao.emitted).toContain('session_already_running');
  windDown();
  await user.hurry(expect(user.text('Re: Next')).toBeVisible());
  expect(agent.prompts).toEqual(['Work', 'Next']);
});

test('sends a message again that Mao took for a queued one', async ({ user, agent, mao }) => {
  const first = await user.begin(agent, 'Work', 'Done');
  mao.sessionOf('Work').queue.push('Queued');
  mao.stall();
  first.finish();
  await user.send('Mine');
  const queued = await user.hurry(agent.run('Queued'));
  queued.say('For the queue');
  await expect(user.arriving).toHaveText('For the queue');
  await expect(user.followUps).toContainText(['Mine']);
  agent.echo();
  queued.finish();
  await user.expectSettled('Work', 'Done', 'Queued', 'For the queue', 'Mine', 'Re: Mine');
});

test('keeps a text that is a JSON array, and asks before sending it twice', async ({
  user,
  agent,
  wire,
}) => {
  agent.on('run', (run) => run.finish('Sum'));
  await user.send('[1, 2]');
  await user.expectSettled('[1, 2]', 'Sum');
  wire.inject({ kind: 'mute' }, { on: SEND_FRAME, times: 1 });
  await user.send('[3, 4]');
  await agent.run('[3, 4]');
  await user.reload();
  await expect(user.text(STATUS.unconfirmed)).toBeVisible();
  await expect(user.messages).toHaveText(['[1, 2]', 'Sum', '[3, 4]', 'Sum']);
  expect(agent.prompts).toEqual(['[1, 2]', '[3, 4]']);
});

test('says that a run waits for approval on the computer', async ({ user, agent, mao }) => {
  const run = await user.begin(agent, 'Work', 'Half');
  void run.ask('shell');
  const waiting = user.text(/approval on .* computer/);
  await expect(waiting).toBeVisible();
  await user.reload();
  await expect(waiting).toBeVisible();
  await expect(user.button('Allow')).toBeHidden();
  mao.enter(mao.sessionOf('Work'), 'RUNNING');
  await expect(waiting).toBeHidden();
});

test('shows each step once, and keeps the unfinished one through a Stop made offline', async ({
  user,
  agent,
  mao,
  wire,
}) => {
  const run = await user.begin(agent, 'Work', 'Step one.');
  const session = mao.sessionOf('Work');
  mao.nextStep(session);
  run.say('Step');
  mao.emit(session, 'user_message_saved', {});
  await expect(user.replies).toContainText(['Step one.', 'Step']);
  run.say(' two');
  await expect(user.replies).toHaveText(['Step one.', 'Step two']);

  const outage = wire.down();
  await user.stop();
  await user.reload();
  outage.lift();
  await user.hurry(expect(user.text(STATUS.stopped)).toBeVisible());
  agent.echo();
  await user.send('Next');
  await user.hurry(expect(user.text('Re: Next')).toBeVisible());
  await user.reload();
  await expect(user.page.getByRole('main')).toContainText(/Step one\..*Step two.*Next.*Re: Next/s);
  await expect(user.page.getByText('Step one.')).toHaveCount(1);
});

test('keeps the text of another device’s stopped run, and gives the reason of a missed failure', async ({
  user,
  agent,
  mao,
  wire,
}) => {
  (await user.begin(agent, 'Work', 'Done')).finish();
  await user.expectSettled('Work', 'Done');
  const session = mao.sessionOf('Work');
  mao.begin(session, 'Theirs').say('So far');
  await expect(user.arriving).toHaveText('So far');
  mao.cancel(session);
  await expect(user.text(STATUS.stopped)).toBeVisible();

  const outage = wire.down();
  await expect.poll(() => session.executionId).toBeUndefined();
  mao.begin(session, 'Unseen').fail('The model is out of credit');
  outage.lift();
  await user.hurry(expect(user.text('The model is out of credit')).toBeVisible());
  await expect(user.page.getByText('So far')).toHaveCount(1);
});

test('sends a picture to a model that can see, and shows one sent from elsewhere', async ({
  user,
  agent,
  mao,
}) => {
  agent.once('run', () => (mao.supportsVision = false));
  agent.echo();
  const picture = { name: '猫 "1".png', mimeType: 'image/png', buffer: PIXEL };
  await user.attach(picture);
  await user.send('Look');
  await expect(user.replies).toHaveText(['Re: Look']);
  const session = mao.sessionOf('Look');
  const [url] = session.messages[0]!.images!;
  expect(Buffer.from(await (await fetch(url!)).arrayBuffer())).toEqual(PIXEL);

  mao.begin(session, 'Theirs', undefined, [url!]);
  const shown = user.messages.filter({ hasText: 'Theirs' }).locator('img');
  await expect(shown).toHaveJSProperty('naturalWidth', 1);
  await user.attach({ ...picture, name: 'blind.png' });
  await expect(user.button('Remove file')).toBeHidden();
});

test('removes a deleted session on the server’s own word, and keeps what was never sent', async ({
  user,
  agent,
  mao,
  wire,
}) => {
  const [deleted, archived] = ['Deleted', 'Archived'].map((title) => mao.create('ada', title));
  agent.echo();
  await user.send('Open');
  await user.expectSettled('Open', 'Re: Open');
  await expect(user.row('Deleted')).toBeVisible();

  archived!.archived = true;
  mao.sessions.delete(deleted!.id);
  const tunnel = wire.inject({ kind: 'status', status: 404 }, { on: /^GET .*sessions\/\d+$/ });
  await user.reload();
  await user.hurry(expect.poll(() => tunnel.hits).toBeGreaterThan(2), 10_000);
  await expect(user.row('Deleted')).toBeVisible();
  tunnel.lift();
  await user.hurry(expect(user.row('Deleted')).toBeHidden(), 10_000);
  await user.expectSettled('Open', 'Re: Open');

  const outage = wire.down();
  await user.send('Too late');
  mao.sessions.delete(mao.sessionOf('Open').id);
  outage.lift();
  await user.hurry(expect(user.text('no longer has this conversation')).toBeVisible());
  await user.hurry(expect(user.messages).toHaveText(['Too late']), 10_000);
  await user.button('Run again').click();
  await expect(user.replies).toHaveText(['Re: Too late']);
  await expect(user.row('Archived')).toBeVisible();
});
