import assert from 'node:assert/strict';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { request, ServerResponse, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { LIMITS } from '../../src/protocol/task-api.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import { until } from '../testing/client.ts';
import { start, temporaryFolder } from '../testing/start.ts';

const GO = { request_id: 'r', text: 'Go' };

test('runs a request once, and resumes it from any cursor', async (t) => {
  const { client, agent } = await start(t);
  const [first, twin] = await Promise.all([client.open(GO), client.open(GO)]);
  await first.close();
  const run = await agent.nth(0);
  run.emit({ type: 'thinking', text: 'Hm' });
  run.finish('A\0\n\ndata: \ud800');
  assert.deepEqual((await twin.until()).data, { text: 'A\0\n\ndata: \ud800' });
  assert.deepEqual(
    twin.events.map(({ type }) => type),
    ['ack', 'typing', 'thinking', 'delta', 'end'],
  );

  for (const cursor of [0, 1, 2, 3, 4, 5, 99]) {
    const again = await client.open({ ...GO, task_id: first.taskId }, cursor);
    await again.until();
    assert.deepEqual(again.events, twin.events.slice(Math.min(cursor, 4)));
  }
  assert.equal((await client.json(`tasks/${first.taskId}`)).text, 'A\0\n\ndata: \ud800');
  assert.equal(agent.runs.length, 1);
});

test('refuses an unknown task, a conflict and an expired task, and runs none of them', async (t) => {
  const { client, agent, housekeeper } = await start(t);
  assert.deepEqual(await client.refusal('message', { ...GO, task_id: 'nope' }), [
    404,
    'unknown_task',
  ]);
  const stream = await client.open(GO);
  const other = await client.open({ ...GO, request_id: 'other' });
  for (const change of [
    { text: 'No' },
    { conversation_id: 'c' },
    { agent: 'puppet' },
    { attachments: ['a'] },
    { task_id: other.taskId },
  ]) {
    assert.deepEqual(await client.refusal('message', { ...GO, ...change }), [
      409,
      'request_conflict',
    ]);
  }
  (await agent.nth(0)).finish();
  await stream.until();
  await housekeeper.expire(Date.now() + 1);
  assert.deepEqual(await client.refusal('message', GO), [410, 'expired']);
  assert.equal(agent.runs.length, 2);
});

test('never runs a request that was cancelled before it arrived', async (t) => {
  const { client, agent } = await start(t);
  const empty = { method: 'POST', headers: { 'content-type': 'application/json' } };
  assert.equal((await client.fetch('requests/r/cancel', undefined, empty)).status, 200);
  const stream = await client.open(GO);
  assert.equal((await stream.until()).data.code, 'cancelled');
  assert.deepEqual(
    stream.events.map(({ type }) => type),
    ['ack', 'error'],
  );
  assert.equal(agent.runs.length, 0);
});

test('runs a conversation in order with its history, and cancels a running or a queued task', async (t) => {
  const { client, agent } = await start(t);
  const streams = [];
  for (const text of ['One', 'Two', 'Three', 'Four'])
    streams.push(await client.open({ request_id: text, text, conversation_id: 'c' }));
  assert.equal((await client.json(`tasks/${streams[1].taskId}`)).status, 'queued');
  assert.equal((await client.json('requests/Three/cancel', {})).status, 'cancelled');
  (await agent.nth(0)).finish('Uno');
  const two = await agent.nth(1);
  assert.equal((await client.json(`tasks/${streams[1].taskId}/cancel`, {})).status, 'cancelled');
  assert.ok(two.signal.aborted);

  const four = await agent.nth(2);
  assert.deepEqual(
    [four.text, four.history()],
    [
      'Four',
      [
        { text: 'One', reply: 'Uno', files: [] },
        { text: 'Two', reply: '', files: [], unfinished: 'stopped' },
      ],
    ],
  );
  assert.equal((await client.json(`tasks/${streams[0].taskId}/cancel`, {})).status, 'completed');
});

test('takes the first answer to an ask, and cuts very large tool output', async (t) => {
  const { client, agent } = await start(t);
  const stream = await client.open(GO);
  const run = await agent.nth(0);
  const response = run.ask({
    title: 'Sure?',
    options: ['y', 'n'].map((id) => ({ id, label: id })),
  });
  const { ask_id } = (await stream.until('ask')).data;
  const answer = async (option_id: string) =>
    (await client.fetch(`tasks/${stream.taskId}/answers`, { ask_id, option_id })).status;
  assert.equal((await client.json(`tasks/${stream.taskId}`)).status, 'waiting');
  assert.deepEqual([await answer('other'), await answer('y'), await answer('n')], [400, 200, 200]);
  assert.deepEqual(await response, { optionId: 'y' });

  run.emit({
    type: 'tool',
    tool_id: 't',
    output: `First\n${'A passing test\n'.repeat(1e5)}FAILED`,
  });
  const { output, truncated } = (await stream.until('tool')).data;
  assert.match(
    output,
    /^First\n(A passing test\n)+\[… [\d,]+ characters left out …\]\n(A passing test\n)+FAILED$/,
  );
  assert.ok(truncated && output.length <= GATEWAY_LIMITS.toolChars);
  run.emit({ type: 'tool', tool_id: 't', output: '\x1b[38;2;200;100;50m#'.repeat(1e4) });
  assert.ok((await stream.until('tool')).data.output.includes('left out …]\n\x1b['));
  run.finish();
  await stream.until();
  assert.equal(await answer('n'), 200);
});

test('refuses what is past a limit, by name', async (t) => {
  const { client, agent } = await start(t);
  assert.deepEqual(
    await client.refusal('message', { ...GO, text: '好'.repeat(LIMITS.textBytes / 2) }),
    [413, 'too_large'],
  );
  assert.deepEqual(await client.refusal('message', {}), [400, 'bad_request']);
  await client.upload('p', 'photo.png', 'image/png', 'x');
  assert.match(
    (await client.json('message', { ...GO, attachments: ['p'] })).error,
    /cannot take photo\.png/,
  );

  const endless = await client.open(GO);
  (await agent.nth(0)).emit({ type: 'delta', text: 'x'.repeat(GATEWAY_LIMITS.replyChars + 1) });
  assert.match((await endless.until()).data.error, /limit/);
  for (let id = 0; id < LIMITS.unfinishedTasksPerUser; id++)
    await (await client.open({ ...GO, request_id: `${id}` })).close();
  const busy = await client.fetch('message', { ...GO, request_id: 'one more' });
  assert.deepEqual([busy.status, busy.headers.get('retry-after')], [429, '30']);
});

test('sends heartbeats, and serves a slow reader from the store', async (t) => {
  const { url, client, agent, eventLog } = await start(t, { heartbeatMs: 10 });
  const headers = { authorization: 'Bearer owner', 'content-type': 'application/json' };
  const [response] = (await once(
    request(`${url}message`, { method: 'POST', headers }).end(JSON.stringify(GO)),
    'response',
  )) as [IncomingMessage];
  let head = '';
  await until(() => (head += response.read() ?? '').includes('\n:\n\n'));

  const run = await agent.nth(0);

  const write = t.mock.method(ServerResponse.prototype, 'write');
  for (let piece = 0; piece < 600; piece++) {
    run.emit({ type: 'thinking', text: 'x'.repeat(100_000) });
    if (piece % 20 === 0) eventLog.flush();
  }
  run.finish('Done');
  await until(
    async () =>
      (await client.json(`tasks/${response.headers['x-task-id']}`)).status === 'completed',
  );
  assert.ok(
    write.mock.callCount() < 300,
    `It wrote ${write.mock.callCount()} times to a reader that took nothing`,
  );
  assert.equal((await text(response)).match(/^event: thinking$/gm)!.length, 600);
});

test('refuses new work on a full disk, shows nothing unstored, and loses no old work', async (t) => {
  const { client, agent, store, eventLog } = await start(t);
  const stream = await client.open(GO);
  const run = await agent.nth(0);
  store.db.get('PRAGMA max_page_count = 1');
  assert.deepEqual(
    await client.refusal('message', { request_id: 'new', text: 'x'.repeat(100_000) }),
    [507, 'disk_full'],
  );
  run.finish('y'.repeat(100_000));
  await until(() => run.signal.aborted);
  eventLog.flush();
  assert.equal((await client.json(`tasks/${stream.taskId}`)).status, 'running');

  store.db.get('PRAGMA max_page_count = 100000');
  assert.equal((await stream.until()).data.text.length, 100_000);
  assert.equal(agent.runs.length, 1);
});

test('keeps a second gateway out of its folder, and leaves a newer or damaged store untouched', async (t) => {
  const { data, store, stop } = await start(t);
  await assert.rejects(start(t, { data }), /Another gateway/);
  store.db.run('PRAGMA user_version = 99');
  await stop();
  const file = join(data, 'gateway.db');
  for (const [bytes, cause] of [
    [readFileSync(file), /newer/],
    [readFileSync(file).fill(7, 4096, 12000), /damaged/],
  ] as const) {
    writeFileSync(file, bytes);
    await assert.rejects(start(t, { data }), cause);
    assert.ok(readFileSync(file).equals(bytes));
  }
});

for (const version of [1, 2, 3, 4, 5, 6]) {
  test(`opens a store of version ${version}`, async (t) => {
    const data = temporaryFolder(t);
    cpSync(
      join(import.meta.dirname, `../../e2e/formats/gateway-v${version}.db`),
      join(data, 'gateway.db'),
    );
    const { client, agent, store } = await start(t, { data });
    const { id, key } = store.conversations.roots('owner')[0];
    const [asked, reply] = (await client.json(`api/v1/sessions/${id}/messages`)).data.messages;
    assert.deepEqual(
      [asked.content, reply.content],
      [`Stored in version ${version}`, 'Whole: 你好'],
    );
    assert.equal(
      (
        await client.run({
          request_id: asked.executionId,
          text: asked.content,
          conversation_id: key,
          settings: version < 3 ? undefined : { model: 'test' },
        })
      ).text,
      reply.content,
    );
    assert.equal(agent.runs.length, 0);
  });
}
