import assert from 'node:assert/strict';
import { cpSync, mkdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import type { AgentTask } from '../agents/agent.ts';
import { loadAgents } from '../config.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import type { Client } from '../testing/client.ts';
import { start, temporaryFolder } from '../testing/start.ts';

const YES = [{ id: 'y', label: 'Yes' }];

const open = (client: Client, text: string, more = {}) =>
  client.open({ request_id: text, text, conversation_id: 'c', ...more });
const turnsOf = (task: AgentTask) =>
  task.history().map(({ text, reply, unfinished }) => [text, reply, unfinished]);
const metadataOf = async (client: Client) =>
  (await client.json('api/v1/sessions/1/messages?roundLimit=50')).data.messages.map(
    ({ metadata }: any) => JSON.parse(metadata),
  );

test('a stopped, failed or cut-off reply keeps its text for the app and for the next turn', async (t) => {
  const { client, agent, housekeeper } = await start(t);
  const streams = [];
  for (const text of ['Stopped', 'Withdrawn', 'Failed', 'Cut', 'Next'])
    streams.push(await open(client, text));
  (await agent.nth(0)).emit({ type: 'delta', text: 'Rome was' });
  const withdrawn = await client.json('requests/Withdrawn/cancel', {});
  const stopped = await client.json('requests/Stopped/cancel', {});
  const unseen = await client.json('requests/Unseen/cancel', {});
  assert.deepEqual([withdrawn.started, stopped.started, unseen.started], [false, true, false]);
  assert.equal((await streams[0].until()).data.text, 'Rome was');

  const failing = await agent.nth(1);
  assert.deepEqual(turnsOf(failing), [['Stopped', 'Rome was', 'stopped']]);
  failing.emit({ type: 'notice', text: 'Mind', code: 'fresh_session' });
  failing.emit({ type: 'delta', text: 'Half' });
  failing.fail('Broke');
  assert.equal((await streams[2].until()).data.text, 'Half');
  (await agent.nth(2)).finish('Long', { cutOff: 'max_tokens' });
  assert.deepEqual((await streams[3].until()).data, { text: 'Long', cut_off: 'max_tokens' });

  const [, , failed, , cut] = await metadataOf(client);
  assert.deepEqual(
    [failed.text, failed.events.map(({ text }: any) => text), cut.cut_off],
    ['Half', ['Mind', 'Half'], 'max_tokens'],
  );
  await housekeeper.expire(Date.now() + 1);
  assert.deepEqual(turnsOf(await agent.nth(3)), [
    ['Stopped', 'Rome was', 'stopped'],
    ['Failed', 'Half', 'failed'],
    ['Cut', 'Long', 'cut_off'],
  ]);
});

test('a reply that passes the limit keeps what fits', async (t) => {
  const { client, agent } = await start(t);
  const stream = await open(client, 'Go');
  (await agent.nth(0)).emit({ type: 'delta', text: 'x'.repeat(GATEWAY_LIMITS.replyChars + 9) });
  assert.equal((await stream.until()).data.text.length, GATEWAY_LIMITS.replyChars);
});

test('a task that the last process left keeps its text, and withdraws its ask', async (t) => {
  const { client, agent, store } = await start(t);
  const stream = await open(client, 'Go');
  const run = await agent.nth(0);
  for (const text of ['So ', 'far']) run.emit({ type: 'delta', text });
  void run.ask({ title: 'Sure?', options: YES });
  const { ask_id } = (await stream.until('ask')).data;
  const data = temporaryFolder(t);
  store.db.run('VACUUM INTO ?', join(data, 'gateway.db'));

  const again = await open((await start(t, { data })).client, 'Go');
  assert.deepEqual((await again.until('ask_done')).data, { ask_id, withdrawn: true });
  const { code, text } = (await again.until()).data;
  assert.deepEqual([code, text], ['interrupted', 'So far']);
});

test('an ask closes with the typed answer, or as withdrawn', async (t) => {
  const { client, agent } = await start(t);
  const stream = await open(client, 'Go');
  const run = await agent.nth(0);
  void run.ask({ title: 'Name?', options: [], free_text: true });
  const { ask_id } = (await stream.until('ask')).data;
  const answer = await client.json(`tasks/${stream.taskId}/answers`, { ask_id, text: 'Ada' });
  assert.equal(answer.task_id, stream.taskId);
  assert.deepEqual((await stream.until('ask_done')).data, { ask_id, text: 'Ada' });
  void run.ask({ title: 'Sure?', options: YES });
  await client.json('requests/Go/cancel', {});
  assert.equal((await stream.until('ask_done')).data.withdrawn, true);
});

test('the unfinished replies in a store of version 1 get their text', async (t) => {
  const data = temporaryFolder(t);
  const fixture = join(import.meta.dirname, '../../e2e/formats/gateway-v1-unfinished.db');
  cpSync(fixture, join(data, 'gateway.db'));
  const { client, agent } = await start(t, { data });
  await open(client, 'Next');
  assert.deepEqual(turnsOf(await agent.nth(0)), [
    ['Stopped', 'A "half"\n你好\0 😀\\', 'stopped'],
    ['Silent', '', 'stopped'],
    ['Interrupted', 'Begun', 'failed'],
  ]);
});

test('a folder that is gone is named, at submit and when a task’s turn comes', async (t) => {
  const root = temporaryFolder(t);
  const folder = join(root, 'app');
  const { client } = await start(t, { registry: loadAgents({ exec: 'pwd', root: ['.'] }, root) });
  const refusal = await client.json('message', { request_id: 'r', text: 'Go', folder });
  const missing = `The folder ${folder} is missing on the gateway's machine`;
  assert.deepEqual([refusal.code, refusal.error], ['unknown_folder', missing]);

  mkdirSync(folder);
  await (await open(client, 'One', { folder })).until();
  rmdirSync(folder);
  const gone = await open(client, 'Two');
  assert.equal((await gone.until()).data.error, missing);
  assert.equal((await client.json(`tasks/${gone.taskId}`)).started, false);
  mkdirSync(folder);
  assert.equal((await (await open(client, 'Three')).until()).data.text, `${folder}\n`);
});
