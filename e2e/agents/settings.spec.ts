import { readFileSync } from 'node:fs';
import { expect, test } from './fixtures.ts';
import { TITLE } from './model/scripted-model.ts';

test('a mode takes effect, and still holds after a gateway restart', async ({
  chat,
  box,
  gateway,
  model,
  profile: { editingMode, askingMode, allow },
}) => {
  const path = box.file('count.txt', 'zero\n');
  const change = (from: string, to: string) =>
    chat.send(model.script(`Count to ${to}`, { edit: { path, from, to } }, { say: `Now ${to}.` }));
  const expectMode = async (from: string, to: string) => {
    if (editingMode) {
      await change(from, to);
      await chat.expectReply(`Now ${to}.`);
      expect(readFileSync(path, 'utf8')).toBe(`${to}\n`);
    } else {
      await chat.send(model.script(`Think about ${to}`, { say: `Thought of ${to}.` }));
      await chat.expectReply(`Thought of ${to}.`);
      expect(JSON.stringify(model.requests.at(-1)!.history.slice(-2))).toMatch(/plan mode/i);
    }
  };

  await chat.choose('Mode', editingMode ?? 'Plan');
  await expectMode('zero', 'one');
  await gateway.restart();
  await chat.reload();
  await expectMode('one', 'two');

  await chat.choose('Mode', askingMode);
  await change(readFileSync(path, 'utf8').trim(), 'three');
  await chat.answer(allow);
  await chat.expectReply('Now three.');
});

test('a new chat starts with the model that was chosen, and takes the agent’s title', async ({
  chat,
  model,
  profile: { otherModel, titles },
}) => {
  test.skip(!otherModel, 'The agent has one model here.');
  await chat.send(model.script('Stay as you are', { say: 'Staying.' }));
  await chat.expectReply('Staying.');
  const before = chat.page.url();
  const first = (await chat.picker('Model').textContent())!;
  await chat.newChat();
  await chat.choose('Model', otherModel!.label);
  await chat.send(model.script('Which model are you?', { say: 'The other one.' }));
  await chat.expectReply('The other one.');
  expect(model.requests.at(-1)!.model).toMatch(otherModel!.id);
  if (titles) await expect(chat.row(TITLE).first()).toHaveAttribute('aria-current', 'page');

  await chat.page.goto(before);
  await expect(chat.picker('Model')).toHaveText(first);
});

test('slash commands are offered, and context use is shown', async ({ chat, model, profile }) => {
  await chat.send(model.script('Use some tokens', { say: 'Used.' }));
  await chat.expectReply('Used.');
  await expect(chat.page.getByText(/Context used: /)).toBeAttached();

  await chat.composer.fill(profile.command.slice(0, -1));
  const commands = chat.page.getByRole('listbox', { name: 'Commands' });
  await expect(commands.getByRole('option', { name: profile.command }).first()).toBeVisible();
  await chat.composer.clear();
});
