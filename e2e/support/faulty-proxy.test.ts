import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { WebSocket, WebSocketServer } from 'ws';
import { SEND_FRAME, SOCKET } from './faults.ts';
import { FaultyProxy } from './faulty-proxy.ts';
import { listen } from './loopback.ts';

const EVENTS = ['data: one\n\n', 'data: 二\n\n', 'data: three\n\n'];

/** A proxy before a server that streams three events, or echoes frames, and lists what it got. */
async function setUp(t, options = {}) {
  const seen: string[] = [];
  const server = createServer(({ url }, response) => {
    seen.push(url!);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(EVENTS.join(''));
  });
  new WebSocketServer({ server }).on('connection', (socket) =>
    socket.on('message', (frame) => {
      seen.push(frame.toString());
      socket.send(frame.toString());
    }),
  );
  const upstream = await listen(server);
  const proxy = await FaultyProxy.start(() => upstream.url, options);
  t.after(() => Promise.all([proxy.close(), upstream.close()]));
  const post = (headers = {}) => fetch(`${proxy.url}message`, { method: 'POST', headers });
  const connect = async () => {
    const socket = new WebSocket(`${proxy.url}ws`).on('error', () => undefined);
    await once(socket, 'open');
    return socket;
  };
  return { proxy, seen, post, connect };
}

test('cuts a stream after the given event, as often as it is told', async (t) => {
  const { proxy, post } = await setUp(t);
  proxy.inject({ kind: 'close', after: 2 }, { times: 1 });
  assert.equal(await (await post()).text(), EVENTS[0] + EVENTS[1]);
  proxy.inject({ kind: 'reset', after: 1 }, { times: 1 });
  // Node's fetch takes a reset for the end of a body.
  const cut = once(
    request(`${proxy.url}message`, { method: 'POST' })
      .on('error', () => undefined)
      .end(),
    'response',
  );
  await assert.rejects(
    cut.then(([response]) => text(response)),
    { code: 'ECONNRESET' },
  );
  assert.deepEqual(proxy.log[1].events, [EVENTS[0]]);
  assert.equal(await (await post()).text(), EVENTS.join(''));
});

test('a lost answer reached the server, and a lost request did not', async (t) => {
  const { proxy, seen, post } = await setUp(t);
  const outage = proxy.down();
  await assert.rejects(post());
  assert.deepEqual(seen, []);
  outage.lift();
  proxy.inject({ kind: 'lose-answer' });
  await assert.rejects(post());
  assert.deepEqual(seen, ['/message']);
});

test('serves only under its prefix, and only with its header', async (t) => {
  const options = { prefix: '/a/b', requiredHeaders: { 'X-Key': 'k' } };
  const { proxy, seen, post } = await setUp(t, options);
  assert.equal((await post()).status, 403);
  assert.equal((await fetch(new URL('/message', proxy.url))).status, 404);
  assert.equal((await post({ 'x-key': 'k' })).status, 200);
  assert.deepEqual(seen, ['/message']);
});

test('splits frames without changing them, and loses the answer to one', async (t) => {
  const { proxy, seen, connect } = await setUp(t);
  const socket = await connect();
  proxy.strike({ kind: 'split', bytes: 1 }, { on: SOCKET });
  socket.send('{"type":"二"}');
  assert.equal(String((await once(socket, 'message'))[0]), '{"type":"二"}');

  proxy.inject({ kind: 'lose-answer' }, { on: SEND_FRAME });
  socket.on('message', () => assert.fail('the answer arrived'));
  socket.send('{"type":"send_message"}');
  await new Promise((resolve) => socket.on('close', resolve));
  while (seen.length < 2) await new Promise(setImmediate);
  assert.equal(seen[1], '{"type":"send_message"}');
});
