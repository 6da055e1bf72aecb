import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import { start, temporaryFolder } from '../testing/start.ts';

/** Opens a store that version 2 wrote on both protocols, with sub-agents and expired tasks. */
async function upgraded(t: TestContext) {
  const data = temporaryFolder(t);
  const fixture = join(import.meta.dirname, '../../e2e/formats/gateway-v2-varied.db');
  cpSync(fixture, join(data, 'gateway.db'));
  const gateway = await start(t, { data });
  const { conversations: rows } = await gateway.client.json('conversations');
  const titled = (title: string) => rows.find((row: any) => row.title === title);
  return { ...gateway, rows, titled };
}

test('an upgrade archives every conversation as read, each with an id and a revision', async (t) => {
  const { rows, titled, client, paired, store } = await upgraded(t);
  assert.deepEqual(rows.map(({ title }: any) => title).sort(), [
    'Alone',
    'Helper',
    'Long ago',
    'Old helper',
    'Renamed',
    'Running',
    'Use tools',
    'notes.txt',
  ]);
  const revs = [];
  for (const row of rows.filter(({ id }: any) => id !== 'busy')) {
    assert.deepEqual([row.archived, row.read_rev], [true, row.result_rev]);
    revs.push(row.rev, ...(await client.tasks(row.id)).map(({ rev }) => rev));
  }
  assert.equal(new Set(revs).size, revs.length);
  assert.deepEqual(
    (await client.tasks('busy')).map(({ status, events }) => [status, events?.at(-1).code]),
    [
      ['failed', 'interrupted'],
      ['running', undefined],
    ],
  );
  for (const [child, parent] of [
    ['Helper', 'tools'],
    ['Old helper', 'expired'],
  ]) {
    const [{ task_id }] = await client.tasks(parent);
    assert.deepEqual([titled(child).parent, titled(child).spawned_by], [parent, task_id]);
  }
  assert.equal((await paired('ada').tasks('tools'))[0].text, 'Hers');
  assert.equal(store.db.get<any>('PRAGMA auto_vacuum').auto_vacuum, 2);
});

test('an upgrade rebuilds the endings of expired tasks, and moves tool bodies', async (t) => {
  const { client, titled } = await upgraded(t);
  const [old, withdrawn] = await client.tasks('expired');
  assert.deepEqual(old.events.slice(1), [
    { type: 'typing' },
    { type: 'end', text: 'An old "reply"\0 你好 \ud83d', rev: old.rev },
  ]);
  assert.deepEqual([withdrawn.started, withdrawn.events.at(-1).code], [false, 'cancelled']);
  assert.ok((await client.events(old.task_id, 'compact', 5000))[0].id > 5000);

  const [{ events, task_id }] = await client.tasks('tools');
  const [, , plan, big, edit, , , subagent] = events;
  assert.deepEqual(
    [plan.items[0].status, big.status, big.more, edit.diff_summary, subagent.conversation_id],
    ['completed', 'done', true, [{ path: 'a.ts', added: 1, removed: 0 }], titled('Helper').id],
  );
  const { input, output } = await client.json(`tasks/${task_id}/tools/big`);
  assert.deepEqual([input, output], ['npm test', 'A passing test\n'.repeat(100)]);
  assert.equal((await client.json('search?q=the+tests')).hits[0].task_id, task_id);
});

test('old requests still match their repeats, and a session continues by its new id', async (t) => {
  const { client, titled, exchange, runOf } = await upgraded(t);
  const repeat = (text: string, conversation_id?: string) =>
    client.run({ request_id: text, text, conversation_id });
  assert.equal((await repeat('Alone')).text, 'No id');
  assert.equal((await repeat('Use tools', 'tools')).text, 'Used them');
  assert.equal((await repeat('Unseen')).code, 'cancelled');

  const { id, session_id } = titled('Renamed');
  await exchange('Next', 'Go on', { conversation_id: id });
  const run = await runOf('Next');
  assert.equal(run.history()[0].reply, 'On the socket');
  run.conversation.report({ type: 'title', title: 'The agent’s' });
  assert.equal((await client.row(id)).title, 'Renamed');
  const { messages } = (await client.json(`api/v1/sessions/${session_id}/messages`)).data;
  assert.equal(messages.length, 4);
});

test('an offer sets only the fields that nobody has changed since the upgrade', async (t) => {
  const { client } = await upgraded(t);
  const patch = async (change: object) => {
    const { title, pinned, archived } = await client.call('PATCH', 'conversations/tools', change);
    return [title, pinned, archived];
  };
  const offer = (title: string, pinned: boolean) =>
    patch({ offer: { title, pinned, archived: false } });
  assert.deepEqual(await offer('Use tools', false), ['Use tools', false, false]);
  assert.deepEqual(await offer('Mine', true), ['Mine', true, false]);
  await patch({ archived: true });
  assert.deepEqual(await offer('Theirs', false), ['Mine', true, true]);
});

test('damage that a start does not read is refused once a request has met it', async (t) => {
  const data = temporaryFolder(t);
  const file = join(data, 'gateway.db');
  const first = await start(t, { data });
  for (const id of ['a', 'b', 'c'])
    await first.exchange(id, `Reply ${id} `.repeat(3000), { conversation_id: id });
  await first.stop();
  const bytes = readFileSync(file);
  for (let page = 0; page < bytes.length; page += 4096) {
    const inReply = bytes.subarray(page + 4, page + 24).includes('Reply b');
    if (inReply) bytes.fill(7, page, page + 4096);
  }
  writeFileSync(file, bytes);

  const second = await start(t, { data });
  assert.equal((await second.client.fetch('conversations/b/tasks')).status, 500);
  await second.stop();
  await assert.rejects(start(t, { data }), /damaged/);
});
