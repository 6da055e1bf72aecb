import assert from 'node:assert/strict';
import { test, type TestContext } from 'node:test';
import { start } from '../testing/start.ts';

const OUTPUT = 'A line of output.\n'.repeat(200);

/** A conversation whose tasks each run some tools. */
async function conversation(t: TestContext) {
  const gateway = await start(t);
  const { client, agent } = gateway;
  const begin = async (tools: number, output = OUTPUT) => {
    const at = agent.runs.length;
    const stream = await client.open({
      request_id: `r${at}`,
      text: `Q${at}`,
      conversation_id: 'c',
    });
    const run = await agent.nth(at);
    for (let tool = 0; tool < tools; tool++) {
      run.emit({
        type: 'tool',
        tool_id: `t${tool}`,
        title: `Tool ${tool}`,
        status: 'done',
        output,
      });
    }
    return { run, finish: () => (run.finish(`A${at}`), stream.until()) };
  };
  const page = async (query = '') =>
    (await client.json(`api/v1/sessions/1/messages?roundLimit=10${query}`)).data;
  return { ...gateway, begin, page };
}

const textsOf = ({ messages }: any) => messages.map(({ content }: any) => content);
const toolsOf = ({ metadata }: any) =>
  JSON.parse(metadata).events.filter(({ type }: any) => type === 'tool');

test('a history page is bounded: small tasks are whole, and a long one keeps its newest bodies', async (t) => {
  const { begin, page } = await conversation(t);
  await (await begin(3)).finish();
  await (await begin(1000)).finish();

  const newest = await page();
  assert.ok(JSON.stringify(newest).length < 500_000);
  assert.deepEqual([textsOf(newest), newest.hasMore], [['Q1', 'A1'], true]);
  const tools = toolsOf(newest.messages[1]);
  assert.equal(tools.length, 1000);
  assert.deepEqual(
    [tools[0].title, tools[0].output, tools[0].truncated],
    ['Tool 0', undefined, true],
  );
  assert.equal(tools.at(-1).output, OUTPUT);

  const older = await page(`&beforeMessageId=${newest.nextBeforeMessageId}`);
  assert.deepEqual(
    toolsOf(older.messages[1]).map(({ output }: any) => output),
    [OUTPUT, OUTPUT, OUTPUT],
  );
});

test('a reply with more tools than a row can hold counts the earliest, and keeps its text', async (t) => {
  const { begin, page } = await conversation(t);
  const { run, finish } = await begin(0);
  run.emit({ type: 'delta', text: 'First. ' });
  for (let at = 0; at < 2500; at++) {
    run.emit({ type: 'tool', tool_id: `${at}`, title: 'x'.repeat(400), status: 'done' });
  }
  await finish();
  const { metadata, content } = (await page()).messages[1];
  const [text, summary, ...rest] = JSON.parse(metadata).events;
  assert.ok(metadata.length < 900_000);
  assert.deepEqual([content, text.text, rest.at(-1).text], ['First. A0', 'First. ', 'A0']);
  assert.equal(Number(summary.title.replace(/\D/g, '')) + rest.length - 1, 2500);
});

test('a flood of tools neither fills the socket nor comes again with each snapshot', async (t) => {
  const { client, begin } = await conversation(t);
  const socket = await client.socket();
  await socket.until('connected');
  const began = performance.now();
  const { run } = await begin(1500);
  run.emit({ type: 'delta', text: 'Done' });
  await socket.until('content_delta');
  const allowed = 300_000 + 64 * (performance.now() - began);
  assert.ok(JSON.stringify(socket.seen).length < allowed);
  assert.equal(socket.seen.find(({ type }) => type === 'tool_call_result').data.result, OUTPUT);

  const subscribe = async () => {
    socket.seen.length = 0;
    socket.send({ type: 'subscribe', sessionId: 1 });
    socket.send({ type: 'ping' });
    await socket.until('pong');
    assert.equal(socket.seen[0].data.text, 'Done');
    return socket.seen.filter(({ type }) => type === 'tool_call_result');
  };
  const replayed = await subscribe();
  assert.deepEqual([replayed.length, replayed.at(-1).data.tool_name], [50, 'Tool 1499']);
  assert.deepEqual(await subscribe(), []);
  assert.equal((await client.json('api/v1/sessions/1/activities')).data.length, 50);
});

test('the newest page leaves alone an app’s copy of what retention has thinned', async (t) => {
  const { begin, page, housekeeper } = await conversation(t);
  await (await begin(1)).finish();
  await (await begin(1, 'Short')).finish();
  const before = await page();
  await housekeeper.expire(Date.now() + 1);

  const after = await page();
  assert.deepEqual([after.messages, after.hasMore], [before.messages.slice(2), true]);
  const older = await page(`&beforeMessageId=${after.nextBeforeMessageId}`);
  assert.deepEqual(textsOf(older), ['Q0', 'A0']);
  assert.partialDeepStrictEqual(toolsOf(older.messages[1]), [{ title: 'Tool 0', truncated: true }]);
});

test('lists the newest 200 sessions, and the others by offset', async (t) => {
  const { client, store } = await start(t);
  store.db.transaction(() => {
    for (let at = 0; at < 205; at++) store.conversations.create({ user: 'owner', agent: 'puppet' });
  });
  const ids = async (query = '') =>
    (await client.json(`api/v1/sessions${query}`)).data.map(({ id }: any) => id);
  const newest = await ids();
  assert.deepEqual([newest.length, newest[0]], [200, 205]);
  assert.deepEqual(await ids('?offset=202&limit=2'), [3, 2]);
});
