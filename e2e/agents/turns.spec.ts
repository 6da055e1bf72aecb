import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { PRESETS } from '../../gateway/agents/presets.ts';
import { STATUS } from '../support/status.ts';
import { expect, test } from './fixtures.ts';
import type { Sandbox } from './sandbox.ts';

/** A command that runs until a file is named `<name>.go`, and the means to watch it. */
function longCommand(box: Sandbox, name: string) {
  box.file(`${name}.sh`, `echo $$ >> ${name}.pids; until [ -e ${name}.go ]; do sleep 0.2; done`);
  const file = box.file(`${name}.pids`);
  const pids = () => (existsSync(file) && readFileSync(file, 'utf8').match(/\d+/g)) || [];
  // A zombie that nobody has reaped has no working folder, and does not count.
  const isRunning = () => pids().some((pid) => existsSync(`/proc/${pid}/cwd`));
  return {
    command: `sh ${name}.sh`,
    runs: () => pids().length,
    finish: () => box.file(`${name}.go`, ''),
    started: () => expect.poll(isRunning, 'The command starts').toBe(true),
    ended: () => expect.poll(isRunning, 'The command ends').toBe(false),
  };
}

test('Stop ends a running command, and the conversation goes on', async ({
  chat,
  box,
  model,
  profile,
}) => {
  const long = longCommand(box, 'stopped');
  await chat.send(model.script('Take your time', { say: 'Starting.' }, { shell: long.command }));
  await chat.answer(profile.allow);
  await long.started();
  await chat.stopButton.click();
  await chat.expectIdle();
  await expect(chat.text(STATUS.stopped)).toBeVisible();
  await long.ended();

  await chat.send(model.script('Are you there?', { say: 'Still here.' }));
  await chat.expectReply('Still here.');
  expect(model.promptsRemembered().slice(-2)).toEqual(['Take your time', 'Are you there?']);
});

test('"Send now" steers the running turn', async ({ chat, box, model, profile, agentId }) => {
  test.skip(!PRESETS[agentId].steers, 'The agent takes no message during a turn.');
  const long = longCommand(box, 'steered');
  await chat.send(model.script('Head north', { shell: long.command }, { say: 'Went north.' }));
  await chat.answer(profile.allow);
  await long.started();
  const steer = model.script('Head south instead', { say: 'Went south.' });
  await chat.composer.fill(steer);
  const accepted = chat.page.waitForResponse((response) => response.url().endsWith('/message'));
  await chat.button('Send now').click();
  await accepted;
  long.finish();
  await chat.expectReply('Went south.');
  await expect(chat.reply).toContainText(steer);
  await expect(chat.text('Went north.')).toBeHidden();
  expect(model.promptsRemembered().slice(-2)).toEqual(['Head north', steer]);
});

test('a turn of the agent’s own is shown, and its ask can be answered', async ({
  chat,
  box,
  model,
  profile,
  toolbox,
}) => {
  test.skip(!toolbox.background, 'The agent starts no turns of its own.');
  const long = longCommand(box, 'background');
  await chat.send(model.script('Work behind', { background: long.command }, { say: 'Begun.' }));
  await chat.answer(profile.allow);
  await chat.expectReply('Begun.');

  model.script('<task-notification>', { shell: 'touch noticed' }, { say: 'The job has ended.' });
  long.finish();
  await chat.answer(profile.allow);
  await chat.expectReply('The job has ended.');
  await expect(chat.page.getByText('The agent went on by itself')).toHaveCount(1);
  await expect(chat.reply).not.toContainText('Begun.');
  expect(existsSync(box.file('noticed'))).toBe(true);
});

test('a killed gateway leaves no command running, and "Continue" goes on in the same session', async ({
  chat,
  box,
  gateway,
  model,
  profile,
}) => {
  await chat.send(model.script('Remember the tulips', { say: 'I will.' }));
  await chat.expectReply('I will.');
  const long = longCommand(box, 'interrupted');
  await chat.send(model.script('Dig the bed', { shell: long.command }));
  await chat.answer(profile.allow);
  await long.started();
  await gateway.restart();
  await long.ended();

  const onward = model.script('Continue from where you were', { say: 'Digging again.' });
  await chat.button('Continue').click();
  await chat.expectReply('Digging again.');
  expect(model.promptsRemembered().slice(-3)).toEqual([
    'Remember the tulips',
    'Dig the bed',
    onward,
  ]);
  expect(long.runs()).toBe(1);
  // Opening the session again replayed every turn so far, and none may pass for the desk's.
  await expect(chat.page.getByText('From the desk')).toHaveCount(0);
});

test('going to the desk and back loses, doubles and branches off no turn', async ({
  chat,
  box,
  model,
  profile,
  agentId,
}) => {
  const prompts = ['On the train', 'At the keyboard', 'In the garden'];
  // Codex locks an open session, so with it the user cannot go to the desk without saying so.
  if (agentId !== 'codex') prompts.push('Back indoors', 'On the sofa');
  for (const [at, prompt] of prompts.entries()) model.script(prompt, { say: `Reply ${at + 1}.` });
  await chat.send(prompts[0]);
  await chat.expectReply('Reply 1.');

  await chat.act('Continue at the desk');
  const dialog = chat.page.getByRole('alertdialog');
  const resume = new RegExp(`${PRESETS[agentId].resume} '?([\\w-]+)`);
  await expect(dialog).toContainText(resume);
  const [, session] = resume.exec(await dialog.innerText())!;
  await dialog.getByRole('button', { name: 'Close' }).click();
  for (let at = 1; at < prompts.length; at += 2) {
    const [program, ...args] = profile.atTheDesk(session, prompts[at]);
    const desk = promisify(execFile)(program, args, { cwd: box.folder, env: box.env });
    desk.child.stdin!.end();
    expect((await desk).stdout).toContain(`Reply ${at + 1}.`);
    await chat.send(prompts[at + 1]);
    await chat.expectReply(`Reply ${at + 2}.`);
  }
  expect(model.promptsRemembered().slice(-prompts.length)).toEqual(prompts);
  await chat.reload();
  const texts = prompts.flatMap((prompt, at) => [prompt, `Reply ${at + 1}.`]);
  const latest = async () => (await chat.messages.allInnerTexts()).slice(-texts.length);
  await expect.poll(latest).toEqual(texts.map((text) => expect.stringContaining(text)));
  await expect(chat.page.getByText('From the desk')).toHaveCount((prompts.length - 1) / 2);
});
