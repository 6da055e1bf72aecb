import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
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

/** A model that runs `run: COMMAND` with the shell tool, and otherwise says how many messages the user has sent. */
function scriptedModel() {
  return createServer(async (request, response) => {
    const { messages, tools } = (await json(request)) as any;
    const last = messages.at(-1);
    const command =
      tools && last.role === 'user' && /run: ([^"]*)/.exec(JSON.stringify(last.content))?.[1];
    const call = {
      index: 0,
      id: crypto.randomUUID(),
      type: 'function',
      function: { name: 'bash', arguments: JSON.stringify({ command, description: 'Do it' }) },
    };
    const content =
      last.role === 'tool'
        ? 'The tool is done.'
        : `You have sent ${messages.filter(({ role }: any) => role === 'user').length} messages.`;
    const choices = [
      { delta: command ? { tool_calls: [call] } : { content } },
      { delta: {}, finish_reason: command ? 'tool_calls' : 'stop' },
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
