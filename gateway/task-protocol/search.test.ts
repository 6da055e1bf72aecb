import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until, type Client } from '../testing/client.ts';
import { start } from '../testing/start.ts';

const search = (client: Client, q: string, more = {}) =>
  client.json(`search?${new URLSearchParams({ q, ...more })}`);

const excerpts = async (client: Client, q: string) =>
  (await search(client, q)).hits.map(({ role, excerpt }: any) => `${role}: ${excerpt}`);

test('finds every word, in any case, in titles, messages, replies and tools', async (t) => {
  const { client, exchange, send, runOf, paired } = await start(t);
  await exchange('Über a.b (100%)', `${'Padding. '.repeat(50)}我们去北京吧`);
  const stream = await send('Second');
  (await runOf('Second')).emit({ type: 'tool', tool_id: 't', title: 'Read Zebra.ts' });
  (await runOf('Second')).finish('Stripes');
  await stream.until();
  await client.call('PATCH', 'conversations/c', { title: 'Travel plans' });
  const find = (q: string) => excerpts(client, q);
  assert.deepEqual(await find('(100%) üBER'), ['user: Über a.b (100%)']);
  assert.match((await find('北京'))[0], /^assistant: ….{0,20}北京吧$/);
  assert.deepEqual(await find('zebra STRIPES'), ['assistant: Stripes']);
  assert.deepEqual(await find('travel'), ['user: Travel plans']);
  for (const q of ['zebra absent', 'Sec.nd', ' ']) assert.deepEqual(await find(q), []);
  assert.deepEqual(await excerpts(paired('guest'), 'zebra'), []);
  await client.call('DELETE', 'conversations/c');
  assert.deepEqual(await find('zebra'), []);
});

test('reads a running task and whole tool bodies, and says when those have expired', async (t) => {
  const { client, send, runOf, housekeeper } = await start(t);
  const stream = await send('Work');
  const run = await runOf('Work');
  const padding = 'line\n'.repeat(2000);
  run.emit({
    type: 'tool',
    tool_id: 'big',
    title: 'Build',
    output: `${padding}"needle"${padding}`,
  });
  for (const text of ['Half a sen', 'tence']) run.emit({ type: 'delta', text });
  await until(async () => (await excerpts(client, 'sentence')).length === 1);
  assert.deepEqual(await client.json('steps'), [{ conversation_id: 'c', step: 'Build' }]);
  const found = await search(client, '"needle"');
  assert.deepEqual([found.hits[0].tool_id, found.expired], ['big', false]);

  run.finish();
  await stream.until();
  await housekeeper.expire(Date.now() + 1);
  assert.deepEqual(await search(client, 'needle'), { hits: [], expired: true });
  assert.deepEqual(await client.json('steps'), []);
});

test('goes on from where a full page ended', async (t) => {
  const { client, exchange } = await start(t);
  for (let count = 0; count < 30; count++) await exchange(`Again ${count}`, 'Again');
  const first = await search(client, 'again');
  const second = await search(client, 'again', { cursor: first.next });
  const keys = [...first.hits, ...second.hits].map(({ request_id, role }) => request_id + role);
  assert.deepEqual([keys.length, new Set(keys).size, second.next], [60, 60, undefined]);
});
