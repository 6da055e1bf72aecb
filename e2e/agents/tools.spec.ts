import { expect, test } from './fixtures.ts';

const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);

test('a command shows its output, live where the agent sends it, and its exit code', async ({
  chat,
  box,
  model,
  profile,
}) => {
  // The numbers are computed, so that the command's own text cannot pass for its output.
  box.file('tick.sh', 'until [ -e go ]; do echo tick $((40 + 2)); sleep 0.5; done');
  if (!profile.liveOutput) box.file('go', '');
  box.file('build.sh', '. ./tick.sh; echo end $((50 + 5)); exit 3');
  await chat.send(model.script('Run the build', { shell: 'sh build.sh' }, { say: 'It broke.' }));
  await chat.answer(profile.allow);
  if (profile.liveOutput) {
    await expect(chat.arriving).toContainText('tick 42');
    box.file('go', '');
  }
  await chat.expectReply('It broke.');
  const card = await chat.openTool();
  await expect(card).toContainText('end 55');
  await expect(card.locator('summary')).toContainText('Exit code 3');
});

test('todos are a list', async ({ chat, model, toolbox, profile, agentId }) => {
  test.skip(!toolbox.todo, 'The agent has no todo tool.');
  const todo = ['Wash up', 'Dry up'];
  await chat.send(model.script('List the chores', { todo }, { say: 'Listed.' }));
  if (agentId === 'gemini') await chat.answer(profile.allow);
  await chat.expectReply('Listed.');
  const list = chat.page.getByRole('list', { name: 'Plan' }).last();
  await expect(list.getByRole('listitem')).toContainText(todo);
});

test('a picture that the user attaches reaches the model', async ({ chat, model }) => {
  await chat.attach({ name: 'photo.png', mimeType: 'image/png', buffer: PIXEL });
  await chat.send(model.script('Here is a photo', { say: 'A nice photo.' }));
  await chat.expectReply('A nice photo.');
  expect(model.requests.at(-1)!.history).toContainEqual({ kind: 'image' });
});

test('a picture that the agent looks at is shown', async ({ chat, box, model }) => {
  const image = box.file('dot.png', PIXEL);
  await chat.send(model.script('Look at the dot', { image }, { say: 'It is a dot.' }));
  await chat.expectReply('It is a dot.');
  await expect((await chat.openTool()).locator('img')).toHaveJSProperty('naturalWidth', 1);
});

test('a sub-agent has a conversation of its own', async ({
  chat,
  model,
  toolbox,
  profile,
  agentId,
}) => {
  test.skip(!toolbox.delegate, 'The agent refuses to start a sub-agent here.');
  const delegate = model.script('Count the files', { say: 'There are seven.' });
  await chat.send(model.script('Get some help', { delegate }, { say: 'The helper is back.' }));
  if (agentId === 'qwen') await chat.answer(profile.allow);
  await chat.expectReply('The helper is back.');

  await chat.page.getByRole('region', { name: 'Sub-agents' }).getByRole('link').last().click();
  await expect(chat.messages.filter({ hasText: 'Get some help' })).toHaveCount(0);
  await chat.expectReply('There are seven.');
  await chat.page.goBack();
  await chat.expectReply('The helper is back.');
});
