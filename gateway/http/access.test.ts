import assert from 'node:assert/strict';
import { once } from 'node:events';
import { globSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { loadAgents, loadTrustedProxies } from '../config.ts';
import { Access } from '../store/access.ts';
import { Client } from '../testing/client.ts';
import { start, temporaryFolder } from '../testing/start.ts';

const GO = { request_id: 'r', text: 'Go', conversation_id: 'c' };
const SESSION_PARTS = [
  '',
  '/messages',
  '/subagents',
  '/side-tasks',
  '/queue',
  '/todos',
  '/activities',
];

test('pairs once with a code, for ten minutes, and stores no secret', async (t) => {
  const { client, access, store, data, url } = await start(t);
  const code = access.newCode('ada');
  const { token, user } = await client.json('pair', { code: ` ${code.toUpperCase()}\r\n` });
  assert.deepEqual(
    [user, await new Client(url, token).json('me')],
    ['ada', { user: 'ada', gateway_id: store.gatewayId }],
  );
  assert.deepEqual(await client.refusal('pair', { code }), [403, 'bad_code']);
  assert.equal(
    new Access(store.db, '', () => Date.now() + 600_001).pair(access.newCode('ada')),
    undefined,
  );
  const stored = readdirSync(data)
    .map((name) => readFileSync(join(data, name), 'latin1'))
    .join();
  assert.ok(!stored.includes(token) && !stored.includes(code));
});

test('limits how fast codes can be tried', async (t) => {
  const stranger = new Client((await start(t)).url, '');
  const statuses = [];
  for (let guess = 0; guess < 12; guess++)
    statuses.push((await stranger.fetch('pair', { code: `${guess}` })).status);
  assert.deepEqual(statuses, [...Array(10).fill(403), 429, 429]);
});

test('limits the guessing address alone behind a trusted proxy, and believes no other', async (t) => {
  for (const [trustedProxies, bystander] of [
    [['127.0.0.0/8'], 403],
    [['192.0.2.1'], 429],
    [[], 429],
  ] as const) {
    const proxy = new Client((await start(t, { trustedProxies })).url, '');
    const guess = async (forwardedFor: string) =>
      (await proxy.fetch('pair', { code: 'x' }, { headers: { 'x-forwarded-for': forwardedFor } }))
        .status;
    // The first address is the guesser's forgery, and the second is what the proxy added.
    for (let tries = 0; tries < 10; tries++) await guess(`198.51.100.${tries}, 2001:db8::${tries}`);
    assert.deepEqual([await guess('2001:db8::ff'), await guess('203.0.113.9')], [429, bystander]);
  }
});

test('takes the trusted proxies from the flag and from the config file', (t) => {
  const folder = temporaryFolder(t);
  const config = { trustProxy: '10.0.0.0/8, Localhost', agents: { a: { demo: true } } };
  writeFileSync(join(folder, 'a.json'), JSON.stringify(config));
  const flags = { config: 'a.json', trustProxy: ['::1'] };
  assert.equal(loadAgents(flags, folder).all.length, 1);
  assert.deepEqual(loadTrustedProxies(flags, folder), ['::1', '10.0.0.0/8', 'loopback']);
  assert.deepEqual(loadTrustedProxies({ trustProxy: true }, folder), ['loopback']);
  for (const wrong of ['nginx', '0.0.0.0/0'])
    assert.throws(
      () => loadTrustedProxies({ trustProxy: [wrong] }, folder),
      /--trust-proxy: .* is not/,
    );
});

test('refuses a missing or revoked token on every route, and closes a revoked device’s streams', async (t) => {
  const { url, access, paired } = await start(t);
  const device = paired('ada');
  const stream = await device.open(GO);
  const socket = await device.socket();
  await socket.until('connected');
  access.revoke(access.devices()[0].id);
  await assert.rejects(stream.until());
  assert.equal(await socket.closed, 1003);

  const task = `tasks/${stream.taskId}`;
  const routes = {
    GET: [
      'me',
      'agents',
      'agents/puppet/folders',
      'agents/puppet/sessions',
      task,
      ...[`${task}/events`, `${task}/tools/t`, 'attachments/a', 'agents/puppet/options'],
      ...['conversations', 'conversations/c/tasks', 'search?q=a'],
      ...[
        'users/me',
        'agents',
        'sessions',
        ...SESSION_PARTS.map((part) => `sessions/1${part}`),
      ].map((path) => `api/v1/${path}`),
    ],
    POST: [
      'message',
      `${task}/cancel`,
      `${task}/answers`,
      'requests/r/cancel',
      'conversations/c/release',
      'api/v1/sessions',
    ],
    PUT: ['attachments/a'],
    PATCH: ['api/v1/sessions/1', 'conversations/c'],
    DELETE: ['conversations/c'],
  };
  for (const client of [device, new Client(url, '')]) {
    for (const [method, paths] of Object.entries(routes)) {
      for (const path of paths)
        assert.equal((await client.fetch(path, undefined, { method })).status, 401, path);
    }
    assert.equal(await (await client.socket()).closed, 1003);
  }
});

test('cuts off the upload of a device that is revoked', { timeout: 30_000 }, async (t) => {
  const { access, paired, data, store } = await start(t);
  const body = new ReadableStream({ start: (stream) => stream.enqueue(Buffer.from('No end')) });
  const init = { method: 'PUT', body, duplex: 'half' as const };
  const upload = paired('ada').fetch('attachments/a', undefined, init);
  const stored = () => globSync('attachments/*', { cwd: data }).length;
  while (stored() === 0) await setTimeout(10, null, t);

  access.revoke(access.devices()[0].id);
  await assert.rejects(upload);
  while (stored() > 0) await setTimeout(10, null, t);
  assert.equal(store.attachments.get('ada', 'a'), undefined);
});

test('keeps users apart on every route and frame', async (t) => {
  const { client: owner, paired, agent } = await start(t);
  const guest = paired('guest');
  const socket = await guest.socket();
  await owner.upload('a', 'a.txt', 'text/plain', 'Mine');
  const { taskId } = await owner.open(GO);
  for (const [path, body] of [
    [`tasks/${taskId}`],
    [`tasks/${taskId}/cancel`, {}],
    [`tasks/${taskId}/answers`, {}],
    ['message', { ...GO, task_id: taskId }],
  ] as const) {
    assert.deepEqual(await guest.refusal(path, body), [404, 'unknown_task']);
  }
  assert.deepEqual(await guest.refusal('message', { ...GO, attachments: ['a'] }), [
    400,
    'unknown_attachment',
  ]);
  for (const part of SESSION_PARTS)
    assert.deepEqual(await guest.refusal(`api/v1/sessions/1${part}`), [403, 1002]);
  assert.deepEqual((await guest.json('api/v1/sessions')).data, []);
  for (const type of [
    'subscribe',
    'send_message',
    'cancel',
    'tool_approval',
    'ask_user_questions_result',
  ]) {
    socket.send({ type, sessionId: 1, data: { content: 'Hi' } });
    assert.equal((await socket.until('error')).code, 'forbidden');
  }
  await guest.json('requests/r/cancel', {});
  assert.deepEqual(new Set(socket.seen.map(({ type }) => type)), new Set(['connected', 'error']));
  assert.deepEqual(
    agent.runs.map(({ signal }) => signal.aborted),
    [false],
  );
});

test('gives a page on another origin nothing, unless it is allowed', async (t) => {
  const { client, url } = await start(t, { origins: ['https://friend.example'] });
  const allowed = async (origin: string) =>
    (await client.fetch('info', undefined, { headers: { origin } })).headers.get(
      'access-control-allow-origin',
    );
  assert.deepEqual(
    [await allowed('https://other.example'), await allowed('https://friend.example')],
    [null, 'https://friend.example'],
  );
  const [error] = await once(
    new WebSocket(`${url}api/ws/stream`, { origin: 'https://other.example' }),
    'error',
  );
  assert.match(error.message, /403/);
});

test('keeps any file name inside its folder, and the first upload of an id', async (t) => {
  const { client, agent, data } = await start(t);
  const names = ['../../escape.txt', '/etc/x', '..', 'a\\b\nc', `${'长'.repeat(300)}.txt`];
  for (const [id, name] of names.entries()) {
    for (const content of ['First', 'Second'])
      assert.equal(
        (await client.upload(`${id}`, name, 'Text/Plain; charset=utf-8', content)).status,
        200,
      );
  }
  await client.open({ ...GO, attachments: names.map((_, id) => `${id}`) });
  for (const [at, { name, path }] of (await agent.nth(0)).files.entries()) {
    assert.deepEqual(
      [name, readFileSync(path, 'utf8'), join(path, '../..')],
      [names[at], 'First', join(data, 'attachments')],
    );
  }
  const big = Buffer.alloc(26 << 20);
  // With its length declared, and then without.
  for (const body of [big, new Blob([big]).stream()]) {
    const init = { method: 'PUT', body, duplex: 'half' as const };
    assert.equal((await client.fetch('attachments/big', undefined, init)).status, 413);
  }
  assert.equal(readdirSync(join(data, 'attachments')).length, names.length);
});
