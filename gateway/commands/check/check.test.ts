import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { BARE_TOKEN, serveBare } from '../../../e2e/support/bare-server.ts';
import { TestAgent } from '../../../e2e/support/test-agent.ts';
import { start } from '../../testing/start.ts';
import { examine } from './examine.ts';
import { pastedAddress, pastedToken } from './pasted.ts';

function check(...args: string[]) {
  const { promise, resolve } = Promise.withResolvers<{ code: unknown; output: string }>();
  const child = execFile(
    process.execPath,
    [join(import.meta.dirname, '../../cli.ts'), 'check', ...args],
    { env: { ...process.env, HOLDFAST_TOKEN: undefined } },
    (error, stdout, stderr) => resolve({ code: error?.code ?? 0, output: stdout + stderr }),
  );
  return Object.assign(promise, { child });
}

test('passes our gateway from a pairing link, allows the agent nothing, and leaves only a tombstone', async (t) => {
  const { url, access, agent, client } = await start(t);
  const checked = check(` ${url}#pair=${access.newCode('owner')}\n`);
  const first = await Promise.race([
    agent.nth(0),
    checked.then(({ output }) => assert.fail(output)),
  ]);
  const answer = await first.ask({
    title: 'Remove everything?',
    options: [
      { id: 'yes', label: 'Yes', kind: 'allow' },
      { id: 'no', label: 'No', kind: 'deny' },
    ],
  });
  assert.deepEqual(answer, { optionId: 'no' });
  first.finish('ok');
  (await agent.nth(1)).finish('ok');

  const { code, output } = await checked;
  assert.equal(code, 0, output);
  assert.doesNotMatch(output, /lacking|FAILED/);
  assert.match(output, /^ok +POST \/tasks\/:id\/cancel stops a running task$/m);
  assert.match(output, /^skipped +The first answer to an ask wins: it needs an agent that asks/m);
  assert.equal(agent.runs.length, 3);
  const { conversations } = await client.json('conversations');
  assert.deepEqual(
    conversations.map(({ deleted }: any) => deleted),
    [true],
  );
});

test('stops its task when it is interrupted', async (t) => {
  const { url, agent } = await start(t);
  const checked = check(url, '--token', 'owner');
  const run = await agent.nth(0);
  checked.child.kill('SIGINT');
  assert.match((await checked).output, /interrupted/);
  assert.ok(run.signal.aborted);
});

test('names what a bare server lacks, and exits with 1 for a wrong token', async () => {
  const agent = new TestAgent();
  agent.echo();
  await using bare = await serveBare(agent);
  const findings = await Array.fromAsync(examine({ base: bare.url, token: BARE_TOKEN }));
  const lines = findings.map(({ verdict, name }) => `${verdict} ${name}`).join('\n');
  assert.doesNotMatch(lines, /FAILED/);
  assert.match(lines, /lacking Last-Event-ID.*lacking GET \/info.*lacking `conversations`/s);

  const { code, output } = await check(bare.url, '--token', 'wrong');
  assert.equal(code, 1);
  assert.match(output, /FAILED.*401/);
});

test('takes an address and a token as people paste them', () => {
  for (const text of [
    '127.0.0.1:8787',
    ' "HTTP://127.0.0.1:8787" \n',
    '<http://127.0.0.1:8787/#/chat/1>',
    'http://127.0.0.1:8787/message',
  ]) {
    assert.equal(pastedAddress(text).baseUrl, 'http://127.0.0.1:8787/');
  }
  assert.throws(() => pastedAddress('ftp://127.0.0.1'), /Give the server’s address/);
  for (const text of [
    ' a-B_1=\r\n',
    '\u200ba-B_1=',
    'Bearer a-B_1=',
    '"Authorization: Bearer a-B_1="',
    "export HOLDFAST_TOKEN='a-B_1='",
  ]) {
    assert.equal(pastedToken(text), 'a-B_1=');
  }
  assert.throws(() => pastedToken('a…'), /Copy it again/);
});
