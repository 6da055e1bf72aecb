import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { furnishHome } from '../agents/home.ts';
import { ScriptedModel } from '../agents/model/scripted-model.ts';
import * as setups from '../agents/offline-setups.ts';
import * as toolboxes from '../agents/toolboxes.ts';
import { App } from '../support/app.ts';
import { CANCEL } from '../support/faults.ts';
import { expect } from '../support/fixtures.ts';
import { panelOf, test as base } from '../support/project-fixtures.ts';
import { STATUS } from '../support/status.ts';

/** The real OpenCode, in an empty home and with all that would reach the internet switched off. */
const test = base.extend<{ model: ScriptedModel }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  model: ({}, use) => use(new ScriptedModel(toolboxes.opencode)),

  async agentFlags({ model }, use, info) {
    await using server = await model.listen();
    const env = furnishHome(info.outputPath('home'), setups.opencode(server.url.slice(0, -1)));
    const variables = Object.entries(env).map(([name, value]) => `${name}="${value}"`);
    const program = resolve('node_modules/.bin/opencode');
    await use(['--acp', `exec env -i ${variables.join(' ')} "${program}" acp`]);
  },
});

const DONE = { say: 'The tool is done.' };
const SLEEP = { shell: 'echo $$ > started; sleep 600' };

test('OpenCode runs a tool once approved, not when denied or stopped, and goes on after a restart', async ({
  app,
  gateway,
  project,
  model,
}) => {
  test.slow();
  const file = (name: string) => project.at(name);
  const allow = app.button(/^Allow/);
  await app.send(model.script('Write a line', { shell: 'echo ran >> approved' }, DONE));
  await allow.waitFor({ timeout: 120_000 });
  await app.reload();
  expect(existsSync(file('approved'))).toBe(false);
  await allow.click();
  await expect(app.replies).toContainText('The tool is done.');
  await expect(app.stopButton).toBeHidden();
  expect(readFileSync(file('approved'), 'utf8')).toBe('ran\n');

  await app.send(model.script('Touch a file', { shell: 'touch denied' }));
  await app.button('Reject').click();
  await expect(app.stopButton).toBeHidden();

  await app.send(model.script('Take your time', { say: 'Calling bash.' }, SLEEP));
  await allow.click();
  await expect
    .poll(() => existsSync(file('started')) && readFileSync(file('started'), 'utf8'))
    .toMatch(/\d\n/);
  await app.stopButton.click();
  await expect(app.text(STATUS.stopped)).toBeVisible();
  await expect(() =>
    expect(() => process.kill(Number(readFileSync(file('started'), 'utf8')), 0)).toThrow(),
  ).toPass({ timeout: 30_000 });

  await gateway.restart();
  await app.send(model.script('Still there?', { say: 'Still here.' }));
  await expect(app.replies.last()).toHaveText('Still here.', { timeout: 120_000 });
  expect(model.promptsRemembered()).toEqual([
    'Write a line',
    'Touch a file',
    'Take your time',
    'Still there?',
  ]);
  expect(existsSync(file('denied'))).toBe(false);
  const sessions = await fetch(`${gateway.url}agents/default/sessions`, {
    headers: { authorization: `Bearer ${gateway.token}` },
  });
  expect(await sessions.json()).toHaveLength(1);
});

test('OpenCode changes the line that its approval shows, and a Stop outlasts a tunnel’s 404', async ({
  app,
  project,
  model,
  network,
  context,
}) => {
  test.slow();
  const source = project.at('settings.js');
  const lines = Array.from(
    { length: 5000 },
    (_, at) => `    setting${at}: 'the value of number ${at}',`,
  );
  lines[4990] = '    retries: three,';
  const before = `export const settings = {\n${lines.join('\n')}\n};\n`;
  writeFileSync(source, before);
  expect(before.length).toBeGreaterThan(200_000);

  const edit = { path: source, from: 'three', to: 'threeTimes' };
  await app.send(model.script('Retry more', { edit }, DONE));
  const approval = app.page.locator('hf-ask-card');
  await expect(approval).toContainText('retries: threeTimes,', { timeout: 120_000 });
  await expect(approval).toContainText('retries: three,');
  await expect(approval).not.toContainText('setting4980');
  expect(readFileSync(source, 'utf8')).toBe(before);
  await app.doubleTap(app.button(/^Allow/));
  await expect(app.replies).toContainText('The tool is done.');
  await expect(app.stopButton).toBeHidden();
  expect(readFileSync(source, 'utf8')).toBe(before.replace('three', 'threeTimes'));

  const started = project.at('started');
  await app.send(model.script('Take your time', { say: 'Calling bash.' }, SLEEP));
  await app.button(/^Allow/).click();
  await expect.poll(() => existsSync(started) && readFileSync(started, 'utf8')).toMatch(/\d\n/);
  const signal = () => process.kill(Number(readFileSync(started, 'utf8')), 0);
  const tunnel = network.inject({ kind: 'status', status: 404, body: 'Tunnel not found' });
  network.cut();
  await app.stop();
  await expect.poll(() => network.requests(CANCEL).length).toBeGreaterThan(0);

  const url = app.page.url();
  await app.page.close();
  const reopened = new App(await context.newPage());
  await reopened.page.goto(url);
  await expect(reopened.text(STATUS.stopping)).toBeVisible();
  expect(signal()).toBe(true);
  tunnel.lift();
  await reopened.hurry(expect(reopened.text(STATUS.stopped)).toBeVisible(), 3000);
  await expect(() => expect(signal).toThrow()).toPass({ timeout: 30_000 });
  await expect(reopened.text('Calling bash.')).toBeVisible();
  await expect(reopened.text(STATUS.unfinished)).toBeVisible();
});

test('OpenCode edits with its tool and through the shell, takes a line comment, and is undone', async ({
  app,
  project,
  model,
}) => {
  test.slow();
  project.commit({ 'tax.js': 'export const rate = 19;\n', 'notes.txt': 'one\r\ntwo' });
  project.write({ 'tax.js': 'export const rate = 19; // not committed\n' });
  const bytes = () => ['tax.js', 'notes.txt'].map((name) => readFileSync(project.at(name)));
  const before = bytes();
  const { panel, button, file, confirm, ...changes } = panelOf(app);
  const edit = (from: string, to: string) => ({ edit: { path: project.at('tax.js'), from, to } });
  const allow = async (what: string) => {
    const ask = app.page.locator('hf-ask-card').filter({ hasText: what });
    await ask.getByRole('button', { name: /^Allow/ }).click({ timeout: 120_000 });
  };
  const undo = async () => {
    await button('Undo').click();
    await confirm('Undo');
    await expect(button('Redo')).toBeVisible();
    await button('Back').click();
  };
  await app.page.setViewportSize({ width: 360, height: 740 });

  const shell = { shell: 'echo " three" >> notes.txt' };
  await app.send(model.script('Lower the rate', edit('19', '7'), shell, DONE));
  await allow('rate = 7');
  await allow('notes.txt');
  await expect(app.text('2 files, +2 −2')).toBeVisible();
  await app.button('Changes').click();
  await expect(file('notes.txt').locator('.added')).toHaveText('two three');
  await expect(file('tax.js').locator('mark')).toHaveText(['19', '7']);

  await changes.comment('rate = 7', model.script('It should be 9', edit('7', '9'), DONE));
  await button('Go to the message').click();
  await app.sendButton.click();
  await allow('rate = 9');
  await expect(app.text('1 file, +1 −1')).toBeVisible();
  expect(JSON.stringify(model.requests.at(-1)!.history)).toContain(
    'tax.js:1\\n> export const rate = 7;',
  );
  expect(project.read('tax.js')).toContain('rate = 9');

  await app.button('Changes').last().click();
  await undo();
  await app.button('Changes').first().click();
  await undo();
  await expect(panel).toBeHidden();
  expect(bytes()).toEqual(before);
  await app.send(model.script('What now?', { say: 'I will read them again.' }));
  await expect(app.replies.last()).toHaveText('I will read them again.');
  expect(JSON.stringify(model.requests.at(-1)!.history)).toContain(
    'The user undid your earlier changes',
  );
});
