import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { App } from '../support/app.ts';
import { CANCEL } from '../support/faults.ts';
import { expect, test as base } from '../support/fixtures.ts';
import { listen } from '../support/loopback.ts';
import { STATUS } from '../support/status.ts';

const OFF = [
  'AUTOUPDATE',
  'MODELS_FETCH',
  'LSP_DOWNLOAD',
  'DEFAULT_PLUGINS',
  'CLAUDE_CODE',
  'EXTERNAL_SKILLS',
  'PROJECT_CONFIG',
];

/** The tool calls that a message asks for: `run: COMMAND`, or `change: FILE OLD NEW`. */
function callsOf(message: string): [name: string, input: object][] {
  const command = /run: ([^"]*)/.exec(message)?.[1];
  if (command) return [['bash', { command, description: 'Do it' }]];
  const [, filePath, oldString, newString] = /change: (\S+) (\w+) (\w+)/.exec(message) ?? [];
  if (!filePath) return [];
  return [
    ['read', { filePath, limit: 5 }],
    ['edit', { filePath, oldString, newString }],
  ];
}

/** A model that makes the calls that a message asks for, and otherwise counts the user's messages. */
function scriptedModel() {
  return createServer(async (request, response) => {
    const { messages, tools } = (await json(request)) as any;
    const asked = messages.findLastIndex(({ role }: any) => role === 'user');
    const calls = tools ? callsOf(JSON.stringify(messages[asked].content)) : [];
    const done = messages.slice(asked).filter(({ role }: any) => role === 'tool').length;
    const [name, input] = calls[done] ?? [];
    const call = {
      index: 0,
      id: crypto.randomUUID(),
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    };
    const content = done
      ? 'The tool is done.'
      : `You have sent ${messages.filter(({ role }: any) => role === 'user').length} messages.`;
    const choices = [
      { delta: name ? { content: `Calling ${name}. `, tool_calls: [call] } : { content } },
      { delta: {}, finish_reason: name ? 'tool_calls' : 'stop' },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(
      `${choices.map((choice) => `data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`).join('')}data: [DONE]\n\n`,
    );
  });
}

/** The real OpenCode, in an empty home and with all that would reach the internet switched off. */
const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  async agentFlags({}, use, info) {
    await using model = await listen(scriptedModel());
    const home = info.outputPath('home');
    const config = join(home, '.config/opencode');
    mkdirSync(join(config, 'node_modules'), { recursive: true });
    writeFileSync(
      join(config, 'package-lock.json'),
      '{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}',
    );
    const provider = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${model.url}v1`, apiKey: 'unused' },
      models: { m: { name: 'm', tool_call: true, limit: { context: 100_000, output: 4000 } } },
    };
    const quiet = {
      autoupdate: false,
      share: 'disabled',
      snapshot: false,
      lsp: false,
      formatter: false,
    };
    const models = {
      enabled_providers: ['fake'],
      model: 'fake/m',
      small_model: 'fake/m',
      provider: { fake: provider },
    };
    const permission = { bash: 'ask', edit: 'ask', webfetch: 'deny', websearch: 'deny' };
    writeFileSync(
      join(config, 'opencode.json'),
      JSON.stringify({ ...quiet, ...models, permission }),
    );
    const environment = [
      `HOME="${home}"`,
      'PATH="$PATH"',
      'OPENCODE_PURE=1',
      'npm_config_offline=true',
      ...OFF.map((name) => `OPENCODE_DISABLE_${name}=1`),
    ];
    await use([
      '--acp',
      `exec env -i ${environment.join(' ')} "${resolve('node_modules/.bin/opencode')}" acp`,
    ]);
  },
});

test('OpenCode runs a tool once approved, not when denied or stopped, and goes on after a restart', async ({
  app,
  gateway,
}) => {
  test.slow();
  const file = (name: string) => join(gateway.data, name);
  const allow = app.button(/^Allow/);
  await app.send('run: echo ran >> approved');
  await allow.waitFor({ timeout: 120_000 });
  await app.reload();
  expect(existsSync(file('approved'))).toBe(false);
  await allow.click();
  await expect(app.replies).toContainText('The tool is done.');
  await expect(app.stopButton).toBeHidden();
  expect(readFileSync(file('approved'), 'utf8')).toBe('ran\n');

  await app.send('run: touch denied');
  await app.button('Reject').click();
  await expect(app.stopButton).toBeHidden();

  await app.send('run: echo $$ > started; sleep 600');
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
  await app.send('How many?');
  await expect(app.replies.last()).toHaveText('You have sent 4 messages.', { timeout: 120_000 });
  expect(existsSync(file('denied'))).toBe(false);
  const sessions = await fetch(`${gateway.url}agents/default/sessions`, {
    headers: { authorization: `Bearer ${gateway.token}` },
  });
  expect(await sessions.json()).toHaveLength(1);
});

test('OpenCode changes the line that its approval shows, and a Stop outlasts a tunnel’s 404', async ({
  app,
  gateway,
  network,
  context,
}) => {
  test.slow();
  const source = join(gateway.data, 'settings.js');
  const lines = Array.from(
    { length: 5000 },
    (_, at) => `    setting${at}: 'the value of number ${at}',`,
  );
  lines[4990] = '    retries: three,';
  const before = `export const settings = {\n${lines.join('\n')}\n};\n`;
  writeFileSync(source, before);
  expect(before.length).toBeGreaterThan(200_000);

  await app.send(`change: ${source} three threeTimes`);
  const approval = app.page.locator('hf-ask-card');
  await expect(approval).toContainText('retries: threeTimes,', { timeout: 120_000 });
  await expect(approval).toContainText('retries: three,');
  await expect(approval).not.toContainText('setting4980');
  expect(readFileSync(source, 'utf8')).toBe(before);
  await app.doubleTap(app.button(/^Allow/));
  await expect(app.replies).toContainText('The tool is done.');
  await expect(app.stopButton).toBeHidden();
  expect(readFileSync(source, 'utf8')).toBe(before.replace('three', 'threeTimes'));

  const started = join(gateway.data, 'started');
  await app.send('run: echo $$ > started; sleep 600');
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
