import { chmodSync, existsSync, renameSync, rmSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import type { App } from '../support/app.ts';
import { expect } from '../support/fixtures.ts';
import { panelOf, test } from '../support/project-fixtures.ts';
import { expectStored } from '../support/saves.ts';
import type { TestAgent } from '../support/test-agent.ts';

const numbered = (count: number, word = 'step') =>
  Array.from({ length: count }, (_, at) => `const ${word}${at + 1} = true;\n`).join('');
const UNDO = /\/undos$/;

/** Runs a task in which the agent does `work`, and waits for its reply. */
async function task(
  app: App,
  agent: TestAgent,
  prompt: string,
  work: () => unknown,
  reply = 'Done.',
) {
  await app.send(prompt);
  const run = await agent.run(prompt);
  await work();
  run.finish(reply);
  await expect(app.stopButton).toBeHidden();
}

test('shows each kind of change, more context on a tap, and two sides on a wide screen', async ({
  app,
  agent,
  project,
}) => {
  const { button, file, line, panel } = panelOf(app);
  const picture = (width: number) =>
    app.page.screenshot({ clip: { x: 0, y: 0, width, height: 9 } });
  const [small, large] = [await picture(10), await picture(20)];
  const files = {
    'a.ts': numbered(200),
    'b.png': small,
    'c.bin': '\0a',
    'd.sh': 'ls\n',
    gone: 'x\n',
  };
  project.commit({ ...files, 'old name': 'Kept as it is\n' });
  await task(app, agent, 'Work', () => {
    const script = numbered(200).replace('step100 = true', 'step100 = "<img src=x>"');
    project.write({ 'a.ts': script, 'b.png': large, 'c.bin': '\0ab' });
    chmodSync(project.at('d.sh'), 0o755);
    rmSync(project.at('gone'));
    renameSync(project.at('old name'), project.at('新 name'));
  });
  await expect(app.text('6 files, +1 −2')).toBeVisible();
  await app.button('Changes').click();
  await expect(panel.getByRole('listitem')).toContainText([
    '+1 −1',
    'Image',
    'Binary file, 2 bytes → 3 bytes',
    'Made executable',
    'Deleted',
    'Renamed from old name',
  ]);
  const [removed, added] = ['.removed', '.added'].map((side) => file('a.ts').locator(side));
  await expect(added.locator('.hljs-keyword')).toHaveText('const');
  await expect(added.locator('mark')).toContainText(['"<']);
  await expect(added).toHaveText('const step100 = "<img src=x>";');
  expect((await added.boundingBox())!.y).toBe((await removed.boundingBox())!.y);
  await app.page.setViewportSize({ width: 360, height: 740 });
  await expect.poll(async () => (await added.boundingBox())?.x).toBe(0);
  await expect(app.composer).toBeHidden();

  await expect(line('step96 =')).toHaveCount(0);
  await button('Show more lines').first().click();
  await expect(line('step96 =').getByRole('button')).toHaveAccessibleName('Comment on line 96');
  await panel.getByRole('button', { name: 'b.png' }).click();
  const widths = () =>
    file('b.png')
      .getByRole('img')
      .evaluateAll((all: any[]) => all.map((each) => each.naturalWidth));
  await expect.poll(widths).toEqual([10, 20]);
  await button('Back').click();
  await expect(app.composer).toBeVisible();
});

test('a small change comes with its reply, and what was opened stays readable offline', async ({
  app,
  agent,
  project,
  network,
}) => {
  const { button, line, panel } = panelOf(app);
  await task(app, agent, 'Little', () => project.write({ 'a.ts': 'const little = 1;\n' }));
  await task(app, agent, 'Much', () => project.write({ 'b.ts': numbered(9000, 'much') }));
  await task(app, agent, 'More', () => project.write({ 'c.ts': numbered(9000, 'more') }));
  await app.button('Changes').nth(1).click();
  await button("Show more of this file's changes").click();
  await expect(line('much401 =')).toBeVisible();
  expect(await panel.locator('.line').count()).toBeLessThan(400);
  await button('Open the file').click();
  await expect(button('Save')).toBeVisible();
  await expect(line('much1 =')).toBeVisible();

  network.down();
  await app.page.reload();
  await app.hurry(expect(panel).toContainText('This is the copy from when you last opened it.'));
  await expect(line('much1 =')).toBeVisible();
  await button('Back').click();
  await button("Show more of this file's changes").click();
  await expect(line('much401 =')).toBeVisible();
  await button('Back').click();
  await app.button('Changes').first().click();
  await expect(line('const little = 1;')).toBeVisible();
  await button('Back').click();
  await app.button('Changes').last().click();
  await expect(button('Retry')).toBeVisible();
});

test('comments survive a restart, and go as one message that names each file and line', async ({
  app,
  agent,
  project,
}) => {
  const changes = panelOf(app);
  project.commit({ 'a b.ts': 'first\nwas here\n' });
  await task(app, agent, 'Work', () =>
    project.write({ 'a b.ts': 'first\n', 'z.ts': 'one\ntwo\nthree\n' }),
  );
  await app.button('Changes').click();
  await changes.comment('two', 'Rename this');
  await changes.comment('three', 'A mistake');
  await changes.comment('was here', 'Keep it');
  await expectStored(app.page, 'Keep it');
  await app.page.reload();
  await expect(changes.line('two').getByRole('textbox')).toHaveValue('Rename this');
  await changes.button('Go to the message').click();
  await expect(app.composer).toBeFocused();
  const listed = app.page.getByRole('list', { name: 'Comments' }).getByRole('listitem');
  await listed.filter({ hasText: 'z.ts:3' }).getByRole('button').click();
  await app.send('Please fix these');
  await agent.run(
    'Please fix these\n\na b.ts:2 (removed)\n> was here\nKeep it\n\nz.ts:2\n> two\nRename this',
  );
  await app.reload();
  await expect(listed).toHaveCount(0);
});

test('Undo says what it will do, counts once when its answer is lost, and is undone on another device', async ({
  app,
  desk,
  agent,
  project,
  network,
}) => {
  const { button, dialog, confirm, file } = panelOf(app);
  project.commit({ a: 'a\n', b: 'b\n', c: 'c\n' });
  await task(app, agent, 'Work', () =>
    project.write({ a: 'A\n', b: 'B\n', c: 'C\n', fresh: 'new\n' }),
  );
  project.write({ b: 'mine\n' });
  const contents = () => ['a', 'b', 'c'].map((name) => project.read(name)).join('');
  await app.button('Changes').click();
  await file('c').getByRole('button', { name: 'Undo this file' }).click();
  await confirm('Undo');
  await expect(file('c')).toContainText('Undone');
  expect(contents()).toBe('A\nmine\nc\n');

  await app.doubleTap(button('Undo'));
  await expect(dialog).toContainText(
    /back:\s*•\sa\s.*deleted:\s*•\sfresh\s.*left alone:\s*•\sb\s/s,
  );
  network.inject({ kind: 'lose-answer' }, { on: UNDO, times: 1 });
  await confirm('Undo');
  await expect(dialog).toContainText('Not confirmed');
  expect([contents(), existsSync(project.at('fresh'))]).toEqual(['a\nmine\nc\n', false]);

  await desk.open('Work');
  await expect(desk.text('Partly undone')).toBeVisible();
  await desk.button('Changes').click();
  await panelOf(desk).button('Redo').click();
  await panelOf(desk).confirm('Redo');
  await expect.poll(contents).toBe('A\nmine\nc\n');
  await confirm('Retry');
  await expect(app.text('The agent is told')).toBeVisible();
  expect([contents(), project.read('fresh')]).toEqual(['A\nmine\nc\n', 'new\n']);
});

test('a stopped task shows its changes, and so does the whole conversation', async ({
  app,
  agent,
  project,
}) => {
  const { button, panel } = panelOf(app);
  await task(app, agent, 'First', () => project.write({ a: 'a\n' }));
  await app.begin(agent, 'Second', 'Half');
  project.write({ b: 'b\nb\n' });
  await app.stopButton.click();
  await expect(app.text('1 file, +2 −0')).toBeVisible();
  await app.button('Changes').last().click();
  await button('Whole conversation').click();
  await expect(panel).toContainText('2 files, +3 −0');
  await expect(button('Undo')).toBeHidden();
});

test('opens a path at its line, browses the folder, saves a file, and completes after @', async ({
  app,
  agent,
  project,
}) => {
  const { button, panel, line } = panelOf(app);
  const page = '<script>document.title = "ran"</script>';
  project.commit({
    'src/deep/long.ts': numbered(3000),
    'my docs/说明.md': '# Guide\n',
    'page.html': page,
  });
  await app.composer.pressSequentially('Read @my');
  await app.page.getByRole('option', { name: 'my docs/', exact: true }).click();
  await expect(app.page.getByRole('option')).toHaveText(['my docs/说明.md']);
  await app.composer.press('Enter');
  await expect(app.composer).toHaveValue('Read @"my docs/说明.md" ');

  const reply = 'See `long.ts:2500`, [this](../outside.txt) and Node.js.';
  await task(
    app,
    agent,
    'Look',
    async () => {
      const locations = [{ path: project.at('src/deep/long.ts'), line: 700 }];
      const call = {
        toolCallId: 'read',
        title: 'Read it',
        status: 'completed',
        locations,
      } as const;
      (await agent.run('Look')).session.update({ sessionUpdate: 'tool_call', ...call });
    },
    reply,
  );
  await expect(app.replies.getByRole('link')).toHaveText(['long.ts:2500', 'this']);
  await expect(app.button('Changes')).toBeHidden();
  await app.replies.getByRole('link').first().click();
  await expect(line('step2500 =')).toBeInViewport();
  await button('Back').click();
  await app.replies.getByRole('link').last().click();
  await expect(panel).toContainText("outside the conversation's folder");
  await button('Back').click();
  await app.text('Read it').click();
  await app.button(/long\.ts:700/).click();
  await expect(line('step700 =')).toBeInViewport();
  await button('Back').click();

  await app.act('Files');
  await button('my docs').click();
  await panel.getByRole('button', { name: '说明.md' }).click();
  await expect(panel.getByRole('heading', { name: 'Guide' })).toBeVisible();
  await button('Back').click();
  await button('Back').click();
  await panel.getByRole('button', { name: 'page.html' }).click();
  await expect(line(page)).toBeVisible();
  const download = app.page.waitForEvent('download');
  await button('Save').click();
  expect(await text(await (await download).createReadStream())).toBe(page);
  await expect(app.page).not.toHaveTitle('ran');
});

test('a new chat gets a worktree of its own, which is removed only after asking', async ({
  app,
  agent,
  project,
}) => {
  const { dialog, confirm } = panelOf(app);
  project.commit({ a: 'a\n' });
  await task(app, agent, 'First', () => undefined);
  await app.newChat();
  await expect(app.text('Another conversation has worked in this folder')).toBeVisible();
  await app.page.getByRole('checkbox', { name: 'worktree' }).check();
  const own = () =>
    /^worktree (.*)\n.*\nbranch refs\/heads\/holdfast/m.exec(
      project.git('worktree', 'list', '--porcelain'),
    )?.[1];
  await task(app, agent, 'Apart', () => rmSync(`${own()}/a`));
  await expect(app.text('1 file, +0 −1')).toBeVisible();
  expect(project.read('a')).toBe('a\n');

  await app.act('Remove the worktree');
  await expect(dialog).toContainText('not committed will be lost: 1');
  await confirm('Cancel');
  expect(own()).toBeDefined();
  await app.act('Remove the worktree');
  await confirm('Discard and remove');
  await expect.poll(own).toBeUndefined();
});
