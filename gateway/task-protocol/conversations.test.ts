import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { until } from '../testing/client.ts';
import { start, temporaryFolder } from '../testing/start.ts';

const YES = { title: 'Sure?', options: [{ id: 'y', label: 'Yes' }] };
const textsOf = ({ tasks }: any) => tasks.map(({ text }: any) => text);

test('a row follows its task from start to end, and a delta changes nothing', async (t) => {
  const { client, send, runOf } = await start(t);
  const stream = await send('Go');
  const run = await runOf('Go');
  const running = await client.row('c');
  assert.deepEqual([running.title, running.activity, running.result_rev], ['Go', 'running', 0]);
  run.emit({ type: 'delta', text: 'Hi' });
  await stream.until('delta');
  assert.equal((await client.row('c')).rev, running.rev);

  const polled = client.json(`conversations?since=${running.rev}&wait=25`);
  void run.ask(YES);
  const { conversations, rev } = await polled;
  assert.deepEqual([conversations[0].activity, conversations[0].rev], ['waiting', rev]);
  assert.equal((await client.tasks('c'))[0].status, 'waiting');

  run.finish();
  const { data } = await stream.until();
  const row = await client.row('c');
  assert.deepEqual(
    [row.activity, row.last_status, row.result_rev, row.read_rev],
    ['idle', 'completed', data.rev, 0],
  );
});

test('only a result makes a conversation unread, and a new task unarchives it', async (t) => {
  const { client, send, runOf, exchange } = await start(t);
  await exchange('One');
  const { result_rev } = await client.call('PATCH', 'conversations/c', { archived: true });
  await send('Stopped');
  await client.json('requests/Stopped/cancel', {});
  await (await send('Skipped', { after: 'unknown' })).until();
  const row = await client.row('c');
  assert.deepEqual([row.result_rev, row.archived], [result_rev, false]);
  const failing = await send('Failing');
  (await runOf('Failing')).fail('Broke');
  assert.equal((await failing.until()).data.rev, (await client.row('c')).result_rev);
});

test('the list comes in pages of 500, each row once, and to its own user alone', async (t) => {
  const { client, store, paired } = await start(t);
  store.db.transaction(() => {
    for (let n = 0; n < 501; n++) store.conversations.create({ user: 'owner', agent: 'puppet' });
  });
  const first = await client.json('conversations');
  const second = await client.json(`conversations?since=${first.rev}`);
  assert.deepEqual([first.conversations.length, first.more, second.more], [500, true, false]);
  const rows = [...first.conversations, ...second.conversations];
  assert.equal(new Set(rows.map(({ id }) => id)).size, 501);

  const guest = paired('guest');
  assert.deepEqual((await guest.json('conversations')).conversations, []);
  const path = `conversations/${rows[0].id}`;
  assert.deepEqual(await guest.refusal(`${path}/tasks`), [404, 'unknown_conversation']);
  assert.equal((await guest.fetch(path, { pinned: true }, { method: 'PATCH' })).status, 404);
  await guest.call('DELETE', path);
  assert.equal((await client.row(rows[0].id)).deleted, undefined);
});

test('a poll ends on its timeout, another epoch, a revocation and a shutdown', async (t) => {
  const { client, paired, access, stop, store } = await start(t);
  assert.deepEqual((await client.json('conversations?wait=0.05')).conversations, []);
  const watch = t.mock.method(store.revisions, 'watch');
  await client.json('conversations?wait=25&epoch=earlier');
  assert.equal(watch.mock.callCount(), 0);

  const revoked = paired('ada').refusal('conversations?wait=25');
  const cutOff = assert.rejects(client.fetch('conversations?wait=25'));
  await until(() => watch.mock.callCount() === 2);
  access.revoke(access.devices()[0].id);
  assert.deepEqual(await revoked, [401, 'unauthorized']);
  await stop();
  await cutOff;
});

test('a restored backup has a new epoch and the same id, and reuses no revision', async (t) => {
  const before = await start(t);
  await before.exchange('One');
  const data = temporaryFolder(t);
  before.store.db.run('VACUUM INTO ?', join(data, 'backup.db'));
  await before.exchange('Lost');
  const seen = await before.client.json('conversations');

  cpSync(join(data, 'backup.db'), join(data, 'gateway.db'));
  const after = await start(t, { data });
  await after.exchange('Two');
  assert.notEqual((await after.client.json('conversations')).epoch, seen.epoch);
  assert.deepEqual(await after.client.json('me'), await before.client.json('me'));
  const changed = await after.client.json(`conversations/c/tasks?since=${seen.rev}`);
  assert.deepEqual(textsOf(changed), ['Two']);
  assert.ok(changed.tasks[0].order > seen.rev);
});

test('a cursor from a run that a restored backup has undone starts the new run from its ack', async (t) => {
  const before = await start(t);
  await before.send('One');
  const undone = await before.send('Two');
  const data = temporaryFolder(t);
  before.store.db.run('VACUUM INTO ?', join(data, 'gateway.db'));
  (await before.runOf('One')).finish('Done');
  (await before.runOf('Two')).emit({ type: 'delta', text: 'First run' });
  const stale = await undone.until('delta');

  const after = await start(t, { data });
  const early = await after.client.follow(undone.taskId, 'full', stale.id);
  const run = await after.runOf('Two');
  run.emit({ type: 'delta', text: 'Second' });
  const fresh = await early.until('delta');
  run.finish(' run');
  await early.until();
  assert.deepEqual(
    early.events.map(({ type }) => type),
    ['ack', 'typing', 'delta', 'delta', 'end'],
  );
  assert.deepEqual(await after.client.events(undone.taskId, 'full', stale.id), early.events);
  assert.deepEqual(
    await after.client.events(undone.taskId, 'full', fresh.id),
    early.events.slice(3),
  );
});

test('the last change wins field by field, and read_rev only rises, up to the counter', async (t) => {
  const { client, exchange } = await start(t);
  await exchange('One');
  const patch = (change: object) => client.call('PATCH', 'conversations/c', change);
  const renamed = await patch({ title: ' A\nname ', pinned: true });
  const row = await patch({ archived: true, title: '  ', read_rev: 9e15 });
  assert.deepEqual(
    [row.title, row.pinned, row.archived, row.read_rev],
    ['A name', true, true, renamed.rev],
  );
  assert.deepEqual(await patch({ read_rev: 1, pinned: true }), row);
  assert.equal((await patch({ pinned: 'yes' })).code, 'bad_request');
  await exchange('Two');
  assert.ok((await client.row('c')).result_rev > row.read_rev);
});

test('a message with no conversation id or no text still gets an id and a title', async (t) => {
  const { client, exchange, runOf } = await start(t);
  await client.upload('f', 'notes.txt', 'text/plain', 'Notes');
  await exchange('', 'Read', { request_id: 'r', conversation_id: null, attachments: ['f'] });
  const [{ id, title }] = (await client.json('conversations')).conversations;
  assert.equal(title, 'notes.txt');
  await exchange('Next', '', { conversation_id: id });
  assert.equal((await runOf('Next')).history()[0].reply, 'Read');
});

test('pages hold every task once, backwards by order and forwards by revision', async (t) => {
  const { client, exchange, send } = await start(t);
  const texts = ['1', '2', '3', '4', '5'];
  for (const text of texts) await exchange(text, '好'.repeat(50_000));
  const page = (query = '') => client.json(`conversations/c/tasks?${query}`);
  const newest = await page();
  assert.deepEqual([textsOf(newest), newest.more], [['4', '5'], true]);
  const older = await page(`before=${newest.before}`);
  const oldest = await page(`before=${older.before}`);
  assert.deepEqual([textsOf(older), textsOf(oldest), oldest.more], [['2', '3'], ['1'], false]);

  const forwards = [];
  for (let next = { rev: 0, more: true }; next.more; forwards.push(...textsOf(next)))
    next = await page(`since=${next.rev}`);
  assert.deepEqual(forwards, texts);

  await send('Running');
  await send('Large', { text: 'x'.repeat(300_000) });
  const busy = await page();
  assert.deepEqual(
    busy.tasks.map(({ request_id, status, events }: any) => [request_id, status, events]),
    [
      ['Running', 'running', undefined],
      ['Large', 'queued', undefined],
    ],
  );
  assert.equal(busy.before, busy.tasks[1].order);
  assert.equal((await page('since=1&before=2')).code, 'bad_request');
});

test('a page is compressed, shortens thinking and holds a reply once', async (t) => {
  const { client, send, runOf } = await start(t);
  const stream = await send('Go');
  const run = await runOf('Go');
  run.emit({ type: 'thinking', text: `First ${'hm '.repeat(9000)}last` });
  run.finish('The reply');
  const { rev } = (await stream.until()).data;
  const response = await client.fetch('conversations/c/tasks');
  assert.match(response.headers.get('content-encoding')!, /br|gzip/);
  const [, , thinking, ...rest] = ((await response.json()) as any).tasks[0].events;
  assert.match(thinking.text, /^First .{900,1100}left out.{900,1100}last$/s);
  assert.deepEqual(rest, [
    { type: 'delta', text: 'The reply' },
    { type: 'end', rev },
  ]);
});

test('a follow-up runs only if what it follows did not fail', async (t) => {
  const { client, send, runOf, agent } = await start(t);
  await send('Fails');
  await client.json('requests/Unsent/cancel', { after: 'Fails' });
  const chain = { Withdrawn: 'Fails', A: 'Withdrawn', B: 'A', C: 'Unsent', D: 'Unknown', E: 'E' };
  for (const [text, after] of Object.entries(chain)) await send(text, { after });
  await send('Stopped');
  const last = await send('Runs', { after: 'Stopped' });
  await client.json('requests/Withdrawn/cancel', {});
  (await runOf('Fails')).fail('Broke');
  await runOf('Stopped');
  await client.json('requests/Stopped/cancel', {});
  (await runOf('Runs')).finish();
  await last.until();

  assert.deepEqual(
    agent.runs.map(({ text }) => text),
    ['Fails', 'Stopped', 'Runs'],
  );
  const skipped = (await client.tasks('c')).filter(
    ({ events }) => events.at(-1).code === 'skipped',
  );
  assert.deepEqual(
    skipped.map(({ text, started }) => text + started),
    ['Afalse', 'Bfalse', 'Cfalse', 'Dfalse', 'Efalse'],
  );
  assert.equal((await (await send('Runs', { view: null })).until()).type, 'end');
});

test('a sub-agent can be followed, and stopped through a parent that has ended', async (t) => {
  const { client, send, runOf } = await start(t);
  const stream = await send('Go');
  const parent = await runOf('Go');
  parent.spawn('Helper', 'Help');
  const child = (await stream.until('subagent')).data;
  const grandchild = (await runOf('Help')).beginSubagent('Checker', 'Check')!;
  parent.finish();
  await stream.until();
  const row = await client.row(child.conversation_id);
  assert.deepEqual([row.parent, row.spawned_by, row.title], ['c', stream.taskId, 'Helper']);
  const [{ task_id, request_id, order }] = await client.tasks(row.id);
  assert.deepEqual([task_id, request_id, order], [child.task_id, child.request_id, child.order]);

  const followed = await client.follow(task_id);
  await client.json(`tasks/${stream.taskId}/cancel`, {});
  assert.equal(grandchild.signal.aborted, false);
  const answer = await client.json(`tasks/${stream.taskId}/cancel`, { descendants: true });
  assert.deepEqual([answer.status, grandchild.signal.aborted], ['completed', true]);
  assert.equal((await followed.until()).data.code, 'cancelled');
});

test('a file comes back as data, to its own user, until it expires', async (t) => {
  const { client, exchange, paired, housekeeper } = await start(t);
  const page = `<h1>Hello</h1>${' '.repeat(5000)}`;
  await client.upload('f', "页'面\n.html", 'text/html', page);
  await exchange('Go', '', { attachments: ['f'] });
  const response = await client.fetch('attachments/f');
  assert.deepEqual(
    ['content-type', 'content-disposition', 'content-length'].map((h) => response.headers.get(h)),
    [
      'application/octet-stream',
      "attachment; filename*=UTF-8''%E9%A1%B5%27%E9%9D%A2%0A.html",
      `${page.length}`,
    ],
  );
  assert.match(response.headers.get('content-security-policy')!, /sandbox/);
  assert.ok(response.headers.get('x-trace-id'));
  assert.equal(await response.text(), page);
  assert.deepEqual(await paired('guest').refusal('attachments/f'), [404, 'unknown_attachment']);

  await housekeeper.expire(Date.now() + 1);
  assert.deepEqual(await client.refusal('attachments/f'), [410, 'expired']);
  assert.equal((await client.tasks('c'))[0].attachments[0].type, 'text/html');
  await client.upload('f', 'again.txt', 'text/plain', 'Again');
  assert.equal(await (await client.fetch('attachments/f')).text(), 'Again');
});
