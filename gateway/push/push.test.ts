import assert from 'node:assert/strict';
import { createPublicKey, verify } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { test, type TestContext } from 'node:test';
import type { GatewayOptions } from '../gateway.ts';
import { until, type Client } from '../testing/client.ts';
import { startPushService, Subscriber } from '../testing/push-service.ts';
import { start } from '../testing/start.ts';
import { isPushService } from './endpoints.ts';

const NEVER_MS = 3_600_000;
const OPTIONS = [{ id: 'yes', label: 'Yes', kind: 'allow' as const }];

const status =
  (code: number, headers = {}) =>
  (response: ServerResponse) =>
    response.writeHead(code, headers).end();

const subscribe = (client: Client, address: object) => client.call('PUT', 'push', address);

/** A gateway whose owner is subscribed. `restart` starts it again on the same data, with a short delay. */
async function subscribed(t: TestContext, delayMs = 10) {
  const service = await startPushService(t);
  const push = { origins: [service.origin], delayMs };
  const gateway = await start(t, { push });
  assert.deepEqual(await subscribe(gateway.client, service.address()), {});
  const restart = async (options: Partial<GatewayOptions> = {}) => {
    await gateway.stop();
    return start(t, { data: gateway.data, push: { ...push, delayMs: 10 }, ...options });
  };
  return { ...gateway, service, push, restart };
}

test('the tests’ decryption reads the example of RFC 8291, section 5', () => {
  const device = new Subscriber(
    'q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94',
    'BTBZMqHH6r4Tts7J_aSIgg',
  );
  const body =
    'DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN';
  assert.equal(
    device.decrypt(Buffer.from(body, 'base64url')),
    'When I grow up, I want to be a watermelon',
  );
});

test('pushes a result, signed, to each of its user’s devices and to no other', async (t) => {
  const { service, client, paired, exchange, store } = await subscribed(t);
  await subscribe(paired('guest'), service.address('guest'));
  // The second stands for the same browser, paired again.
  await subscribe(paired('owner'), service.address('laptop'));
  await subscribe(paired('owner'), service.address('laptop'));
  const { taskId } = await exchange('Work', '\x1b[32mAll\x1b[0m\n完成');
  await until(() => service.received.length >= 2 && store.pushes.next().length === 0);

  assert.deepEqual(service.received.map(({ path }) => path).sort(), ['/device', '/laptop']);
  const [{ message, headers }] = service.received;
  assert.deepEqual(message, {
    ...{ type: 'completed', conversation_id: 'c', task_id: taskId, request_id: 'Work' },
    ...{ title: 'Work', text: 'All 完成' },
  });
  assert.deepEqual([headers['content-encoding'], headers['ttl']], ['aes128gcm', '86400']);
  const [, signed, claims, signature, key] = /^vapid t=([^.]+\.([^.]+))\.(.+), k=(.+)$/
    .exec(headers.authorization!)!
    .map((part, index) => Buffer.from(part, index === 1 ? 'utf8' : 'base64url'));
  assert.equal(key.toString('base64url'), (await client.json('push')).public_key);
  assert.equal(JSON.parse(claims.toString()).aud, service.origin);
  const [x, y] = [key.subarray(1, 33), key.subarray(33)].map((n) => n.toString('base64url'));
  const jwk = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } });
  assert.ok(verify('sha256', signed, { key: jwk, dsaEncoding: 'ieee-p1363' }, signature));
});

test('pushes failures and asks, but no Stop, skipped follow-up or sub-agent’s success', async (t) => {
  const { service, client, send, runOf } = await subscribed(t);
  await send('Stopped');
  await runOf('Stopped');
  await client.json('requests/Stopped/cancel', {});
  await send('Lead');
  const lead = await runOf('Lead');
  const skipped = await send('Skipped', { after: 'Lead' });
  lead.beginSubagent('Good', 'Work')!.end(undefined);
  lead.beginSubagent('Bad', 'Work')!.fail('The child broke');
  await service.texts(1);
  void lead.ask({ title: 'Run it?', command: 'ls', options: OPTIONS });
  void lead.ask({ title: 'And this?', command: '界'.repeat(2000), options: OPTIONS });
  await service.texts(3);
  lead.fail('\u{1F4A5}'.repeat(5000));
  assert.equal((await skipped.until()).data.code, 'skipped');
  await send('Last');
  (await runOf('Last')).finish('Last');

  await service.texts(5);
  const messages = service.received.map(({ message }) => message);
  assert.deepEqual(
    messages.map(({ type }) => type),
    ['failed', 'ask', 'ask', 'failed', 'completed'],
  );
  assert.deepEqual([messages[1].ask.command, messages[1].ask.options], ['ls', OPTIONS]);
  assert.deepEqual([messages[2].ask.truncated, messages[2].ask.options], [true, []]);
  assert.ok(service.received.every(({ bytes }) => bytes < 4096));
});

test('keeps its key and what is due across a restart, but not what was read, answered or deleted', async (t) => {
  const { service, client, send, runOf, exchange, restart } = await subscribed(t, NEVER_MS);
  const key = await client.json('push');
  await exchange('Read', 'Read', { conversation_id: 'read' });
  await client.call('PATCH', 'conversations/read', { read_rev: (await client.row('read')).rev });
  await exchange('Deleted', 'Deleted', { conversation_id: 'deleted' });
  await client.call('DELETE', 'conversations/deleted');
  const stream = await send('Unread');
  const run = await runOf('Unread');
  void run.ask({ title: 'Answered', options: OPTIONS });
  const { ask_id } = (await stream.until('ask')).data;
  await client.json(`tasks/${stream.taskId}/answers`, { ask_id, option_id: 'yes' });
  run.finish('Unread');
  await stream.until();
  assert.deepEqual(service.received, []);

  const again = await restart();
  assert.deepEqual(await service.texts(1), ['Unread']);
  assert.deepEqual(await again.client.json('push'), key);
});

test('drops an ask that is answered while its push waits', async (t) => {
  const { service, client, send, runOf } = await subscribed(t);
  let held!: ServerResponse;
  service.answers.push((response) => (held = response));
  const stream = await send('Work');
  const run = await runOf('Work');
  for (const title of ['First', 'Second', 'Third']) void run.ask({ title, options: OPTIONS });
  await stream.until('ask');
  const { ask_id } = (await stream.until('ask')).data;
  await service.texts(1);
  await client.json(`tasks/${stream.taskId}/answers`, { ask_id, option_id: 'yes' });
  status(201)(held);
  assert.deepEqual(await service.texts(2), ['First', 'Third']);
});

test('retries in order, follows no redirect, and waits as long as Retry-After says', async (t) => {
  const { service, exchange } = await subscribed(t);
  service.answers.push(
    (response) => response.destroy(),
    status(307, { location: '/elsewhere' }),
    status(429, { 'retry-after': '1' }),
    status(201),
    status(413),
  );
  for (const text of ['One', 'Refused', 'Two']) await exchange(text, text);
  assert.deepEqual(await service.texts(6), ['One', 'One', 'One', 'One', 'Refused', 'Two']);
  assert.ok(service.received.every(({ path }) => path === '/device'));
  assert.ok(service.received[3].at - service.received[2].at >= 1000);
});

test('gives up on a push after a day', async (t) => {
  const { service, exchange, store, restart } = await subscribed(t, NEVER_MS);
  await exchange('Old', 'Old');
  store.db.run('UPDATE due_pushes SET created_at = created_at - 86400000');
  await exchange('New', 'New');
  await restart();
  assert.deepEqual(await service.texts(1), ['New']);
});

test('a service that never answers holds up no task, no other device and no shutdown', async (t) => {
  const { service, paired, exchange, push, restart } = await subscribed(t);
  const other = await startPushService(t);
  push.origins.push(other.origin);
  await subscribe(paired('owner'), other.address());
  service.answers.push(() => undefined);
  for (const text of ['One', 'Two']) await exchange(text, text);
  assert.deepEqual(await other.texts(2), ['One', 'Two']);
  assert.deepEqual(await service.texts(1), ['One']);
  await restart();
  assert.deepEqual(await service.texts(3), ['One', 'One', 'Two']);
});

for (const code of [404, 410]) {
  test(`drops a subscription on ${code}`, async (t) => {
    const { service, exchange, store } = await subscribed(t);
    service.answers.push(status(code));
    await exchange('Work');
    await until(() => store.pushes.subscriptions().length === 0);
    assert.equal(service.received.length, 1);
  });
}

test('drops a subscription on request, and when its token or its --push-origin has gone', async (t) => {
  const [deleted, token, origin] = [await subscribed(t), await subscribed(t), await subscribed(t)];
  await deleted.client.call('DELETE', 'push');
  for (const { store } of [
    deleted,
    await token.restart({ ownerToken: 'new' }),
    await origin.restart({ push: { origins: [], delayMs: 10 } }),
  ]) {
    assert.deepEqual(store.pushes.subscriptions(), []);
  }
});

test('pushes nothing more to a revoked device, or to an address that was replaced', async (t) => {
  const {
    service,
    client,
    paired,
    access,
    exchange,
    restart,
    store: before,
  } = await subscribed(t, NEVER_MS);
  await subscribe(paired('owner'), service.address('stolen'));
  await exchange('Work');
  access.revoke(access.devices()[0].id);
  assert.equal(before.pushes.next().length, 1);
  await subscribe(client, service.address('renewed'));
  const { store } = await restart();
  await until(() => store.pushes.next().length === 0);
  assert.deepEqual(
    service.received.map(({ path }) => path),
    ['/renewed'],
  );
});

test('sends a test at once, and says why one did not arrive', async (t) => {
  const { service, client } = await subscribed(t, NEVER_MS);
  service.answers.push(status(201), status(503), status(410));
  assert.deepEqual(await client.json('push/test', {}), {});
  assert.deepEqual(service.received[0].message, { type: 'test' });
  assert.match((await client.json('push/test', {})).error, /HTTP 503/);
  assert.deepEqual(await client.refusal('push/test', {}), [424, 'not_subscribed']);
  assert.deepEqual(await client.refusal('push/test', {}), [409, 'not_subscribed']);
});

test('refuses another endpoint by naming the flag, and keys that cannot be used', async (t) => {
  const { service, client, store } = await subscribed(t);
  const unknown = await startPushService(t);
  assert.match((await subscribe(client, unknown.address())).error, /--push-origin/);
  const { endpoint, keys } = service.address('bad');
  for (const bad of [{ auth: 'AA' }, { p256dh: 'B'.padEnd(87, 'A') }]) {
    const address = { endpoint, keys: { ...keys, ...bad } };
    assert.equal((await client.refusal('push', address, { method: 'PUT' }))[0], 400);
  }
  assert.match(store.pushes.subscriptions()[0].endpoint, /device$/);
});

test('knows the public push services, over HTTPS alone', () => {
  const accepted = (endpoint: string) => isPushService(endpoint, ['https://ntfy.example']);
  const good = [
    'https://fcm.googleapis.com/fcm/send/a',
    'https://updates.push.services.mozilla.com/wpush/v2/a',
    'https://web.push.apple.com/a',
    'https://wns2-par02p.notify.windows.com/w/?token=a',
    'HTTPS://NTFY.SH:443/up1?up=1',
    'https://ntfy.example/up1',
  ];
  const bad = [
    'http://ntfy.sh/a',
    'https://ntfy.sh:8443/a',
    'https://ntfy.sh.example/a',
    'https://ntfy.sh@other.example/a',
    'https://user@ntfy.sh/a',
    'https://notpush.apple.com/a',
    'https://storage.googleapis.com/a',
    'http://ntfy.example/a',
    'blob:https://ntfy.example/a',
    'ntfy.sh',
  ];
  assert.deepEqual([...good, ...bad].filter(accepted), good);
});
