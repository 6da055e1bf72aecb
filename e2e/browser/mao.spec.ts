import { HISTORY, SEND_FRAME, SOCKET } from '../support/faults.ts';
import { expect } from '../support/fixtures.ts';
import { STATUS } from '../support/status.ts';
import { ADA, test } from './mao-fixtures.ts';

for (const auth of ['query', 'frame'] as const) {
  test.describe(`with the token in the ${auth}`, () => {
    test.use({ auth });

    test('refreshes its token after an idle close, and asks for sign-in when it cannot', async ({
      user,
      agent,
      mao,
      wire,
    }) => {
      agent.echo();
      await user.send('One');
      await user.expectSettled('One', 'Re: One');
      expect(wire.requests(SOCKET).some(({ line }) => line.includes('token='))).toBe(
        auth === 'query',
      );

      mao.idleMs = 300;
      wire.cut();
      await user.hurry(expect.poll(() => mao.closes).toContain('idle timeout'));
      mao.idleMs = 90_000;
      mao.generation++;
      await user.send('Two');
      await user.hurry(user.expectSettled('One', 'Re: One', 'Two', 'Re: Two'));

      mao.generation++;
      mao.refreshWorks = false;
      wire.cut();
      await user.send('Three');
      await user.hurry(expect(user.button('Sign in')).toBeVisible());
      await user.button('Sign in').click();
      await user.signIn(ADA);
      await expect(user.replies).toHaveText(['Re: One', 'Re: Two', 'Re: Three']);
      expect(agent.prompts).toEqual(['One', 'Two', 'Three']);
    });
  });
}

test('checks first after a lost acknowledgement, and sends a lost frame again', async ({
  user,
  agent,
  wire,
}) => {
  agent.echo();
  wire.inject({ kind: 'mute' }, { on: SEND_FRAME, times: 1 });
  await user.send('Same');
  await agent.run('Same');
  await user.reload();
  await user.expectSettled('Same', 'Re: Same');
  expect(agent.prompts).toEqual(['Same']);

  wire.inject({ kind: 'lose-request' }, { on: SEND_FRAME, times: 1 });
  await user.send('Same');
  await user.hurry(user.expectSettled('Same', 'Re: Same', 'Same', 'Re: Same'));
  expect(agent.prompts).toEqual(['Same', 'Same']);
});

test('never joins text across a gap, and lets a live event beat the snapshot that it races', async ({
  user,
  agent,
  mao,
  wire,
}) => {
  const run = await user.begin(agent, 'Work', 'One');
  const session = mao.sessionOf('Work');
  session.todos = [{ content: 'Stale step', status: 'pending' }];
  const outage = wire.down();
  run.say(' two');
  const slow = wire.inject({ kind: 'hold' }, { on: HISTORY });
  outage.lift();
  await user.hurry(expect.poll(() => slow.hits).toBeGreaterThan(0));
  await expect(user.arriving).toHaveCount(0);

  session.todos = [{ content: 'Fresh step', status: 'pending' }];
  mao.emit(session, 'todo_updated', { todos: session.todos });
  run.say(' three');
  await expect(user.arriving).toHaveText('three');
  await expect(user.text('Some of this reply was missed')).toBeVisible();
  run.finish();
  await expect(user.stopButton).toBeHidden();
  slow.lift();
  await user.expectSettled('Work', 'One two three');
  await expect(user.text('Stale step')).toBeHidden();
});

test('repairs one session while another’s REST fails or hangs past the 30 s limit', async ({
  user,
  agent,
  mao,
  wire,
}) => {
  const first = await user.begin(agent, 'First', 'A');
  await user.newChat();
  const second = await user.begin(agent, 'Second', 'B');
  const outage = wire.down();
  first.finish(' done');
  second.finish(' done');
  const on = new RegExp(`sessions/${mao.sessionOf('First').id}/messages`);
  wire.inject({ kind: 'status', status: 200, body: { code: 5001 } }, { on, times: 1 });
  const hang = wire.inject({ kind: 'mute' }, { on });
  outage.lift();
  await user.hurry(user.expectSettled('Second', 'B done'));

  await user.open('First');
  await user.hurry(expect.poll(() => hang.hits).toBeGreaterThan(1), 10_000);
  await expect(user.text('A done')).toBeHidden();
  hang.lift();
  await user.hurry(user.expectSettled('First', 'A done'), 10_000);
});

test('pages through a history, reads it offline, and shows another user none of it', async ({
  user,
  mao,
  wire,
  gateway,
}) => {
  const session = mao.create('ada', 'Long story');
  for (let round = 1; round <= 25; round++) {
    mao.save(session, 'USER', `Q${round}`);
    mao.save(session, 'ASSISTANT', `A${round}`);
  }
  const all = session.messages.map(({ content }) => content);
  const showAll = () =>
    expect(async () => {
      await user
        .button('Show earlier')
        .dispatchEvent('click', {}, { timeout: 200 })
        .catch(() => undefined);
      await expect(user.messages).toHaveText(all, { timeout: 500 });
    }).toPass();
  await user.reload();
  await user.open('Long story');
  await showAll();
  const outage = wire.down();
  await user.reload();
  await showAll();

  outage.lift();
  await user.openServer();
  await user.button('Sign out').click();
  await user.page.getByRole('alertdialog').getByRole('button', { name: 'Sign out' }).click();
  await expect(user.row('Long story')).toBeHidden();
  mao.create('bob', 'Bob’s own');
  await user.enterAddress(gateway.url, wire.url);
  await user.signIn({ ...ADA, username: 'bob' });
  await expect(user.row('Bob’s own')).toBeVisible();
  await expect(user.row('Long story')).toBeHidden();
});

test('answers questions on the same cards, and stops a run', async ({ user, agent, mao }) => {
  const run = await user.begin(agent, 'Plan', 'Asking');
  const questions = [
    { question: 'Which?', multiSelect: true, options: [{ label: 'Red' }, { label: 'Blue' }] },
    { question: 'Why?' },
  ];
  const answer = mao.ask(mao.sessionOf('Plan'), 'ask_user_questions', { questions });
  await user.reload();
  await user.button('Red').click();
  await user.button('Blue').click();
  await user.page.getByRole('textbox', { name: 'Your answer' }).last().fill('Contrast');
  await user.button('Answer').click();
  expect((await answer).data.answers).toEqual([
    { question: 'Which?', selectedLabels: ['Red', 'Blue'] },
    { question: 'Why?', selectedLabels: [], customInput: 'Contrast' },
  ]);
  await user.stopButton.click();
  await expect(user.text(STATUS.stopped)).toBeVisible();
  expect(run.state).toBe('cancelled');
});
