import { existsSync, readFileSync } from 'node:fs';
import { PRESETS } from '../../gateway/agents/presets.ts';
import { STATUS } from '../support/status.ts';
import { expect, openChain, test } from './fixtures.ts';

test('an edit is shown as a hunk, waits through a reload, and is made once allowed', async ({
  chat,
  box,
  model,
  profile,
}) => {
  const lines = Array.from({ length: 200 }, (_, at) => `setting${at} = ${at}\n`).join('');
  const path = box.file('settings.ini', lines);
  const edit = { path, from: 'setting150 = 150', to: 'setting150 = changed' };
  await chat.send(model.script('Change a setting', { edit }, { say: 'It is changed.' }));
  await expect(chat.ask).toContainText(edit.to);
  await chat.reload();
  await expect(chat.ask).toContainText(edit.from);
  await expect(chat.ask).toContainText('settings.ini');
  await expect(chat.ask).not.toContainText('setting120');
  expect(readFileSync(path, 'utf8')).toBe(lines);

  await chat.answer(profile.allow);
  await chat.expectReply('It is changed.');
  expect(readFileSync(path, 'utf8')).toBe(lines.replace(edit.from, edit.to));
});

test('a command is shown whole, and does not run once denied', async ({
  chat,
  box,
  model,
  profile,
}) => {
  await chat.send(model.script('Leave a mark', { shell: 'touch denied-one\ntouch denied-two' }));
  await expect(chat.ask).toContainText(/touch denied-one\s*touch denied-two/);
  await chat.answer(profile.deny);
  await chat.expectIdle();
  await expect(chat.text(STATUS.failed)).toBeHidden();

  await chat.send(model.script('Never mind that', { say: 'Nothing ran.' }));
  await chat.expectReply('Nothing ran.');
  expect(existsSync(box.file('denied-one'))).toBe(false);
});

test('a question is a form, and the model hears the choice', async ({
  chat,
  model,
  toolbox,
  agentId,
}) => {
  test.skip(!toolbox.question, 'The agent has no question tool.');
  // Codex asks only while it plans.
  if (agentId === 'codex') await chat.chooseMore('Collaboration mode', 'Plan');
  const question = { text: 'Which colour?', options: ['Crimson', 'Teal'] };
  await chat.send(model.script('Paint it', { question }, { say: 'Painted.' }));
  await expect(chat.ask).toContainText(question.text);
  await chat.ask.getByRole('radio', { name: 'Teal' }).check();
  await chat.answer('Answer');
  await chat.expectReply('Painted.');
  expect(model.lastResult()).toContain('Teal');
  expect(model.lastResult()).not.toContain('Crimson');
  if (agentId === 'codex') await chat.chooseMore('Collaboration mode', 'Default');
});

test('a plan is shown as markdown, and approving it leaves plan mode', async ({
  chat,
  model,
  profile,
  agentId,
}) => {
  test.skip(!profile.approvePlan, 'The agent does not ask to approve a plan.');
  const plan = '## The steps\n\n1. Measure\n2. Cut';
  if (agentId === 'codex') {
    // Codex finds the plan in the reply, and once it is approved sends a message of its own.
    await chat.chooseMore('Collaboration mode', 'Plan');
    model.script('Plan the shelf', { say: `<proposed_plan>\n${plan}\n</proposed_plan>\n` });
    model.script('Implement the approved plan', { say: 'Building it.' });
  } else {
    await chat.choose('Mode', 'Plan');
    model.script('Plan the shelf', { plan }, { say: 'Building it.' });
  }
  await chat.send('Plan the shelf');
  await expect(chat.ask.getByRole('heading', { name: 'The steps' })).toBeVisible();
  await chat.answer(profile.approvePlan!);
  await chat.expectReply('Building it.');
  await expect(chat.picker('Mode')).toHaveAccessibleName(`Mode: ${profile.askingMode}`);
});

test('a missing login says what to run, in the terminal and in the chat', async ({
  browser,
  agentId,
}) => {
  test.skip(agentId === 'opencode', 'The agent has models that need no login.');
  await using chain = await openChain(browser, agentId, false);
  const command = `\`${PRESETS[agentId].login}\``;
  await expect.poll(() => chain.gateway.output).toContain(command);
  await chain.chat.send('Hello');
  await expect(chain.chat.text(command)).toBeVisible();
});
