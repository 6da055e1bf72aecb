import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { GATEWAY_LIMITS } from '../limits.ts';
import { until } from '../testing/client.ts';
import { start } from '../testing/start.ts';

const send = (eventId: string, content = 'Go') => ({
  type: 'send_message',
  sessionId: 1,
  data: { content, eventId },
});

test('acknowledges a repeated eventId without running it, and snapshots the text so far', async (t) => {
  const { client, agent } = await start(t);
  assert.equal((await client.json('api/v1/sessions', {})).data.id, 1);
  const socket = await client.socket();
  assert.equal((await socket.until('connected')).idempotentSend, true);
  socket.send(send('e'));
  const saved = await socket.until('user_message_saved');
  const run = await agent.nth(0);
  run.emit({ type: 'delta', text: 'So far' });
  await socket.until('content_delta');

  socket.send(send('e'));
  assert.deepEqual(await socket.until('user_message_saved'), saved);
  socket.send(send('other'));
  assert.equal((await socket.until('session_already_running')).executionId, 'e');
  socket.send({ type: 'cancel', sessionId: 1, data: { executionId: 'older' } });
  socket.send({ type: 'subscribe', sessionId: 1 });
  assert.deepEqual(await socket.until('session_snapshot'), {
    executionId: 'e',
    phase: 'RUNNING',
    text: 'So far',
  });
  socket.send({ type: 'cancel', sessionId: 1 });
  assert.equal((await socket.until('session_status')).phase, 'CANCELLED');
  assert.equal(agent.runs.length, 1);
});

test('makes one session for each user’s conversationId', async (t) => {
  const { client, paired } = await start(t);
  const ids = [];
  for (const [who, conversationId] of [
    [client, 'a'],
    [client, 'a'],
    [client, 'b'],
    [paired('guest'), 'a'],
    [client],
    [client],
  ] as const) {
    ids.push((await who.json('api/v1/sessions', { conversationId })).data.id);
  }
  assert.deepEqual(ids, [1, 1, 2, 3, 4, 5]);
});

test('pages a conversation of the task protocol backwards, oldest first in each page', async (t) => {
  const { client, agent } = await start(t);
  for (let round = 0; round < 3; round++) {
    const stream = await client.open({
      request_id: `${round}`,
      text: `Q${round}`,
      conversation_id: 'c',
    });
    (await agent.nth(round)).finish(`A${round}`);
    await stream.until();
  }
  const page = async (query = '') =>
    (await client.json(`api/v1/sessions/1/messages?roundLimit=2${query}`)).data;
  const newest = await page();
  const older = await page(`&beforeMessageId=${newest.nextBeforeMessageId}`);
  assert.deepEqual(
    [...older.messages, ...newest.messages].map(({ content }) => content),
    ['Q0', 'A0', 'Q1', 'A1', 'Q2', 'A2'],
  );
  assert.deepEqual([newest.hasMore, older.hasMore], [true, false]);
  assert.deepEqual(await client.refusal('api/v1/sessions/9'), [200, 3002]);
});

test('nests sub-agents up to the limit', async (t) => {
  const { client, agent } = await start(t);
  await client.open({ request_id: 'r', text: 'Go' });
  for (let depth = 0; depth < GATEWAY_LIMITS.nesting; depth++)
    (await agent.nth(depth)).spawn('Child', 'Go on');
  assert.throws(() => agent.runs.at(-1)!.spawn('Child', 'Go on'), /nested at most/);
  assert.equal((await client.json('api/v1/sessions')).data.length, 1);
  assert.equal((await client.json('api/v1/sessions/1/subagents')).data[0].title, 'Child');
});

test('pings, and closes a socket that stays silent or sends too large a frame', async (t) => {
  const { client } = await start(t, { idleMs: 600 });
  const silent = await client.socket();
  let pings = 0;
  silent.raw.pong = () => void pings++;
  assert.equal(await silent.closed, 1001);
  assert.ok(pings > 0);
  const loud = await (await start(t)).client.socket();
  loud.send(send('e', 'x'.repeat(GATEWAY_LIMITS.bodyBytes)));
  assert.equal(await loud.closed, 1009);
});

test('answers any body or frame without failing', async (t) => {
  const { client } = await start(t);
  await client.json('api/v1/sessions', {});
  const socket = await client.socket();
  const field = fc.constantFrom(
    'request_id',
    'text',
    'task_id',
    'agent',
    'attachments',
    'folder',
    'data',
    'requestId',
    'approved',
    'agentId',
    'title',
  );
  const type = fc.constantFrom(
    'subscribe',
    'send_message',
    'cancel',
    'tool_approval',
    'ask_user_questions_result',
    '__proto__',
  );
  const cases = fc.tuple(fc.dictionary(field, fc.jsonValue()), type);
  for (const [body, frameType] of await fc.sample(cases, { seed: 1, numRuns: 200 })) {
    socket.send({ ...body, type: frameType, sessionId: 1 });
    for (const path of ['message', 'api/v1/sessions']) {
      const response = await client.fetch(path, body);
      await response.body!.cancel();
      assert.ok(response.status < 500, JSON.stringify(body));
    }
  }
  socket.send({ type: 'ping' });
  await socket.until('pong');
  assert.deepEqual(
    socket.seen.filter(({ data }) => data.code === 'internal'),
    [],
  );
});

test('ends a deleted session’s run, and then does not know the session', async (t) => {
  const { client, agent } = await start(t);
  const socket = await client.socket();
  await client.json('api/v1/sessions', { conversationId: 'c' });
  socket.send(send('e'));
  await agent.nth(0);
  await client.fetch('conversations/c', undefined, { method: 'DELETE' });
  while ((await socket.until('session_status')).phase !== 'CANCELLED');

  assert.deepEqual((await client.json('api/v1/sessions')).data, []);
  assert.deepEqual(await client.refusal('api/v1/sessions/1/messages'), [200, 3002]);
  assert.deepEqual(await client.refusal('api/v1/sessions', { conversationId: 'c' }), [200, 3002]);
  socket.send(send('later'));
  assert.equal((await socket.until('error')).code, 'unknown_session');
  assert.equal(agent.runs.length, 1);
});

test('shows a steering message and the agent’s own turn as plain rounds', async (t) => {
  const { client, agent } = await start(t);
  Object.assign(agent, { steers: true, steer: async () => 'injected' });
  const socket = await client.socket();
  await socket.until('connected');
  const stream = await client.open({ request_id: 'r', text: 'Go', conversation_id: 'c' });
  const run = await agent.nth(0);
  await client.run({ request_id: 's', text: 'Left', conversation_id: 'c', steer: true });
  run.finish('Went left');
  await stream.until();

  let turn: any;
  await until(() => (turn = run.conversation!.beginTurn()));
  turn.emit({ type: 'delta', text: 'The build is done' });
  turn.end();
  while ((await socket.until('message_end')).executionId === 'r');

  const statuses = socket.seen.filter(({ type }) => type === 'session_status');
  assert.deepEqual(
    statuses.map(({ data }) => data.phase),
    ['RUNNING', 'COMPLETED', 'RUNNING'],
  );
  const { messages } = (await client.json('api/v1/sessions/1/messages')).data;
  assert.deepEqual(
    messages.map(({ content }: any) => content),
    [
      ...['Go', 'Went left'],
      ...['Left', '(The reply above took this message in.)'],
      ...['(The agent went on by itself.)', 'The build is done'],
    ],
  );
});
