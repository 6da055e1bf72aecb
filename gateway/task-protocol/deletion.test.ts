import assert from 'node:assert/strict';
import { globSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { until } from '../testing/client.ts';
import { start, temporaryFolder } from '../testing/start.ts';

/** The files of a data folder that hold a text. */
const holding = (data: string, text: string) =>
  globSync('**', { cwd: data }).filter(
    (name) => statSync(join(data, name)).isFile() && readFileSync(join(data, name)).includes(text),
  );

test('a delete stops a conversation and its sub-agents, and leaves none of their text', async (t) => {
  const forgotten: number[] = [];
  const gateway = await start(t, {}, { forget: (id) => void forgotten.push(id) });
  const { client, send, runOf, exchange, data, agent } = gateway;
  await client.upload('f', 'SECRET.txt', 'text/plain', 'SECRET file');
  await client.upload('shared', 'shared.txt', 'text/plain', 'Shared');
  const done = await exchange('SECRET one', 'SECRET reply', {
    request_id: 'done',
    attachments: ['f', 'shared'],
  });
  await exchange('Other', 'Kept', { conversation_id: 'other', attachments: ['shared'] });
  const running = await send('SECRET two', { request_id: 'running' });
  const queued = await send('SECRET three', { request_id: 'queued' });
  const run = await runOf('SECRET two');
  run.emit({ type: 'tool', tool_id: 't', title: 'SECRET', output: 'SECRET '.repeat(3000) });
  run.emit({ type: 'delta', text: 'SECRET so far' });
  run.markFinishing(undefined);
  run.spawn('SECRET helper', 'SECRET help');
  const child = (await running.until('subagent')).data;
  const helper = await runOf('SECRET help');
  assert.notDeepEqual(holding(data, 'SECRET'), []);

  const tombstone = await client.call('DELETE', 'conversations/c');
  assert.deepEqual(tombstone, { id: 'c', rev: tombstone.rev, deleted: true });
  assert.deepEqual(holding(data, 'SECRET'), []);
  assert.deepEqual([run.signal.aborted, helper.signal.aborted, forgotten.length], [true, true, 2]);
  assert.equal((await client.row(child.conversation_id)).deleted, true);
  assert.deepEqual(await client.call('DELETE', 'conversations/c'), tombstone);
  assert.deepEqual(await client.refusal('conversations/c/tasks'), [410, 'conversation_deleted']);
  assert.equal((await client.call('PATCH', 'conversations/c', {})).code, 'conversation_deleted');
  assert.equal(await (await client.fetch('attachments/shared')).text(), 'Shared');

  for (const [request_id, stream] of Object.entries({ done, running, queued })) {
    const last = await stream.until();
    const again = await client.open({ request_id, text: 'Late', conversation_id: 'c' }, last.id);
    const { id, data } = await again.until();
    assert.deepEqual([data.code, data.text, id > last.id], ['cancelled', undefined, true]);
  }
  assert.equal(agent.runs.length, 4);
});

test('copies of rows that were moved between pages are gone after a shutdown', async (t) => {
  const { client, send, runOf, data, eventLog, stop } = await start(t);
  const words = ['SECRET', 'Kept', 'Spared'];
  for (const word of words)
    await send(word, { request_id: word.slice(0, 2), conversation_id: word[1] });
  const runs = await Promise.all(words.map(runOf));
  for (let step = 0; step < 1500; step++) {
    for (const run of runs) {
      const text = `${run.text} `.repeat(1 + ((step * 7) % 90));
      run.emit({ type: 'delta', text });
      run.emit({ type: 'tool', tool_id: `${(step * 7919) % 1500}`, title: run.text, output: text });
    }
    if (step % 100 === 0) eventLog.flush();
  }
  await client.call('DELETE', 'conversations/E');
  await stop();
  assert.deepEqual(holding(data, 'SECRET'), []);
});

test('a message to a deleted conversation is not run, even if the delete came first', async (t) => {
  const { client, send, agent, data } = await start(t);
  assert.equal((await client.call('DELETE', 'conversations/c')).deleted, true);
  for (let attempt = 0; attempt < 2; attempt++) {
    const stream = await send('SECRET', { request_id: 'r' });
    assert.equal((await stream.until()).data.code, 'conversation_deleted');
    assert.equal(stream.events[0].type, 'ack');
  }
  assert.deepEqual([agent.runs, holding(data, 'SECRET')], [[], []]);
});

test('an erasure that a shutdown cut short is finished at the next start', async (t) => {
  const data = temporaryFolder(t);
  const { client, exchange, housekeeper, stop } = await start(t, { data });
  await exchange('Go', 'SECRET');
  housekeeper.close();
  await client.call('DELETE', 'conversations/c');
  await stop();
  assert.notDeepEqual(holding(data, 'SECRET'), []);
  await start(t, { data });
  await until(() => holding(data, 'SECRET').length === 0);
});

test('retention drops tool bodies and shrinks the file, and the compact view stays', async (t) => {
  const { client, send, runOf, housekeeper, data, store } = await start(t);
  const stream = await send('Go');
  const run = await runOf('Go');
  for (let n = 0; n < 200; n++)
    run.emit({ type: 'tool', tool_id: `${n}`, status: 'done', output: 'x'.repeat(30_000) });
  run.emit({ type: 'tool', tool_id: 'small', status: 'done', output: 'Small' });
  run.finish('Done');
  await stream.until();
  const task = `tasks/${stream.taskId}`;
  store.db.emptyLog();
  const size = () => statSync(join(data, 'gateway.db')).size;
  const full = size();

  await housekeeper.expire(Date.now() + 1);
  assert.ok(size() < full / 10, `${size()} of ${full}`);
  assert.deepEqual(await client.events(stream.taskId), stream.events);
  assert.deepEqual(await client.refusal(`${task}/tools/0`), [410, 'expired']);
  assert.equal((await client.json(`${task}/tools/small`)).output, 'Small');
  assert.deepEqual(await client.refusal(`${task}/events`), [410, 'expired']);
});
