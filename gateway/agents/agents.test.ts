import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { test, type TestContext } from 'node:test';
import { listen } from '../../e2e/support/loopback.ts';
import { loadAgents, type AgentFlags } from '../config.ts';
import { start, temporaryFolder } from '../testing/start.ts';

const ACP = `"${process.execPath}" "${join(import.meta.dirname, '../testing/acp-agent.ts')}"`;

async function serving(t: TestContext, flags: AgentFlags, cwd = temporaryFolder(t), data?: string) {
  const gateway = await start(t, { registry: loadAgents(flags, cwd), ...(data && { data }) });
  const say = (text: string, more = {}) =>
    gateway.client.run({ request_id: crypto.randomUUID(), text, conversation_id: 'c', ...more });
  return { ...gateway, say };
}

test('exec passes the message as text, and reports a failure with its cause', async (t) => {
  const { say } = await serving(t, {
    exec: 'read -r line; [ "$line" != fail ] || { printf half; echo broke >&2; exit 3; }; printf %s "$line"',
  });
  assert.equal((await say('$(exit 9) `x` 你好')).text, '$(exit 9) `x` 你好');
  const { text, error } = await say('fail');
  assert.deepEqual([text, error], ['half', 'The agent exited with status 3: broke']);
});

test('openai sends the history and the files, reads reasoning, and never repeats a request', async (t) => {
  const bodies: any[] = [];
  await using model = await listen(
    createServer(async (request, response) => {
      bodies.push(await json(request));
      if (bodies.length === 3)
        return void response.writeHead(500).end('{"error":{"message":"No memory"}}');
      response.write(
        'data: {"choices":[{"delta":{"reasoning_content":"Hm","content":null}}]}\r\n\r\ndata: {"choices":[{"delta":{"content":"Hi"}}]}\n\n',
      );
      response.end(bodies.length < 3 ? 'data: [DONE]\n\n' : '');
    }),
  );
  const { client, say } = await serving(t, {
    openai: ` ${model.url.toUpperCase()}v1/ `,
    model: 'm',
  });
  const first = await client.open({ request_id: 'r', text: 'One', conversation_id: 'c' });
  assert.deepEqual(
    [(await first.until('thinking')).data.text, (await first.until()).data.text],
    ['Hm', 'Hi'],
  );
  await client.upload('a', 'a.txt', 'text/plain', '\ufeffNotes');
  await say('Two', { attachments: ['a'] });
  assert.deepEqual(
    bodies[1].messages.map(({ content }: any) => content),
    ['One', 'Hi', 'File a.txt:\nNotes\n\nTwo'],
  );
  assert.match((await say('Three')).error, /500: No memory/);
  assert.match((await say('Four')).error, /before the reply ended/);
  assert.equal(bodies.length, 4);
});

test('a conversation may choose a folder under the roots, or continue the agent’s own session', async (t) => {
  const root = temporaryFolder(t);
  mkdirSync(join(root, 'app'));
  symlinkSync('/', join(root, 'out'));
  const { client, say } = await serving(t, { acp: ACP, root: ['.'] }, root);
  assert.deepEqual(await client.json(`agents/default/folders?path=${root}`), [
    { path: join(root, 'app'), name: 'app' },
  ]);
  for (const folder of [join(root, 'out'), `${root}/..`, 'app']) {
    assert.deepEqual(await client.refusal('message', { request_id: 'r', text: 'pwd', folder }), [
      400,
      'unknown_folder',
    ]);
  }
  assert.equal((await say('pwd', { folder: join(root, 'app') })).text, join(root, 'app'));
  assert.deepEqual(await client.json('agents/default/sessions'), [
    { id: 'desk', folder: root, title: 'At the desk' },
  ]);
  assert.equal(
    (await say('on', { conversation_id: 'd', agent_session: 'desk', folder: root })).text,
    'loaded: on',
  );
});

test('a config file names several agents, and its errors name the key', async (t) => {
  const folder = temporaryFolder(t);
  const write = (config: object) =>
    writeFileSync(
      join(folder, 'a.json'),
      `\ufeff${JSON.stringify(config, null, 1).replaceAll('\n', '\r\n')}`,
    );
  const mistakes: [object, RegExp][] = [
    [
      { agents: { a: { exec: 'x', folder: 'missing' } } },
      /agents\.a\.folder: missing is not a folder/,
    ],
    [{ agents: { a: { exec: 'x', acp: 'y' } } }, /agents\.a: needs exactly one/],
    [{ agents: { a: { openai: 'http://127.0.0.1/v1' } } }, /agents\.a\.model/],
    [{ agents: { a: { exec: 'x', fodler: '.' } } }, /agents\.a: .*fodler/],
    [{ default: 'b', agents: { a: { demo: true } } }, /default: names no agent/],
  ];
  for (const [config, message] of mistakes) {
    write(config);
    assert.throws(() => loadAgents({ config: 'a.json' }, folder), message);
  }
  write({
    default: 'where',
    agents: { echo: { exec: 'cat' }, where: { name: 'Where', exec: 'pwd' } },
  });
  const { say } = await serving(t, { config: join(folder, 'a.json') });
  assert.deepEqual(
    [(await say('Hi')).text, (await say('Hi', { agent: 'echo' })).text],
    [`${folder}\n`, 'Hi'],
  );
});
