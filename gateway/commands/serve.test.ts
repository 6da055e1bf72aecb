import assert from 'node:assert/strict';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test, type TestContext } from 'node:test';
import { GatewayProcess } from '../../e2e/support/gateway-process.ts';
import { Client, until } from '../testing/client.ts';
import { temporaryFolder } from '../testing/start.ts';

/** Logs each run, and ends it once a file is named after the message. */
const WAITER = `read -r line; echo "$line" >> runs; printf began; until [ -e "$line" ]; do sleep 0.05; done`;
/** Stands in for the system's inhibitor: it runs its last argument, and logs before and after. */
const INHIBITOR = `#!/bin/sh\nfor last; do :; done; echo held >> awake; $last; echo released >> awake`;

async function serve(t: TestContext, inhibitor = INHIBITOR) {
  const cwd = temporaryFolder(t);
  const write = (name: string, text = '') => writeFileSync(join(cwd, name), text, { mode: 0o755 });
  const read = (name: string) =>
    existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : '';
  write('agents.json', JSON.stringify({ agents: { waiter: { exec: WAITER } } }));
  for (const name of ['systemd-inhibit', 'caffeinate']) write(name, inhibitor);
  const env = { PATH: cwd + delimiter + process.env['PATH'] };
  const gateway = await GatewayProcess.start(['--config', 'agents.json'], { cwd, env });
  t.after(() => gateway.close());
  const client = () => new Client(gateway.url, gateway.token);
  const send = (text: string, conversation_id = text) =>
    client().open({ request_id: text, text, conversation_id });
  return {
    gateway,
    client,
    write,
    read,
    send,
    async begin(text: string) {
      const stream = await send(text);
      await stream.until('delta');
      return stream;
    },
    async signal(name: NodeJS.Signals, answer: RegExp) {
      gateway.signal(name);
      await until(() => answer.test(gateway.output));
    },
  };
}

test('SIGHUP keeps the old config if the new one is bad, and lets a removed agent finish', async (t) => {
  const { client, write, begin, signal } = await serve(t);
  const ids = async () => (await client().json('agents')).map(({ id }: any) => id);
  const running = await begin('first');

  write('agents.json', JSON.stringify({ agents: { echo: { exce: 'cat' } } }));
  await signal('SIGHUP', /keeps its old config.*agents\.echo.*exce/);
  assert.deepEqual(await ids(), ['waiter']);

  write('agents.json', JSON.stringify({ trustProxy: true, agents: { echo: { exec: 'cat' } } }));
  await signal('SIGHUP', /has reloaded, with: cat\n.*trustProxy needs a restart/s);
  assert.deepEqual(await ids(), ['echo']);
  assert.equal((await client().run({ request_id: 'r', text: 'Hi' })).text, 'Hi');
  write('first');
  assert.equal((await running.until()).type, 'end');
});

test('SIGUSR2 exits once the running task has ended, and the rest run at the next start', async (t) => {
  const { gateway, write, read, send, begin, signal } = await serve(t);
  const running = await begin('first');
  await send('behind', 'first');
  await signal('SIGUSR2', /will exit once/);
  await send('late');

  for (const name of ['behind', 'late', 'first']) write(name);
  assert.equal((await running.until()).type, 'end');
  await until(() => gateway.exitCode === 0);
  assert.equal(read('runs'), 'first\n');

  await gateway.restart();
  for (const stream of [await send('behind', 'first'), await send('late')]) {
    assert.equal((await stream.until()).type, 'end');
  }
  assert.deepEqual(read('runs').trim().split('\n').sort(), ['behind', 'first', 'late']);
});

test('the machine is kept awake while any task runs, and not after a kill -9', async (t) => {
  const { gateway, write, read, begin } = await serve(t);
  const [first] = [await begin('first'), await begin('second')];
  write('first');
  await first.until();
  await until(() => read('awake') === 'held\n');
  write('second');
  await until(() => read('awake') === 'held\nreleased\n');

  await begin('third');
  await until(() => read('awake').endsWith('held\n'));
  await gateway.kill();
  await until(() => read('awake') === 'held\nreleased\nheld\nreleased\n');
});

test('tasks run where the machine cannot be kept awake', async (t) => {
  const { gateway, write, begin } = await serve(t, '#!/bin/sh\nexit 1');
  const running = await begin('first');
  await until(() => gateway.output.includes('The machine may sleep during a task'));
  write('first');
  assert.equal((await running.until()).type, 'end');
});

test('a coding agent that is not installed gets its install command, in the terminal and the chat', async (t) => {
  const PATH = temporaryFolder(t);
  for (const program of ['sh', 'sleep']) symlinkSync(`/bin/${program}`, join(PATH, program));
  await using gateway = await GatewayProcess.start(['--agent', 'Gemini'], { env: { PATH } });
  const install = /Gemini CLI.*npm install -g @google\/gemini-cli/;
  await until(() => install.test(gateway.output));
  const client = new Client(gateway.url, gateway.token);
  assert.match((await client.run({ request_id: 'r', text: 'Hi' })).error, install);
});
