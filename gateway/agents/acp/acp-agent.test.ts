import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { RequestError, type StopReason } from '@agentclientprotocol/sdk';
import { loadAgents } from '../../config.ts';
import { startWithAcp } from '../../testing/scripted-acp.ts';
import { start, temporaryFolder } from '../../testing/start.ts';

const ACP = `"${process.execPath}" "${join(import.meta.dirname, '../../testing/acp-agent.ts')}"`;

test('reports a crash, starts again, and reloads a session without its history as output', async (t) => {
  const { client } = await start(t, { registry: loadAgents({ acp: ACP }, temporaryFolder(t)) });
  const say = (text: string) => client.run({ request_id: text, text, conversation_id: 'c' });
  assert.equal((await say('hello')).text, 'new: hello');
  assert.match((await say('crash')).error, /exited with status 7: out of cheese/);
  assert.equal((await say('again')).text, 'loaded: again');

  const stream = await client.open({ request_id: 'r', text: 'edit' });
  assert.deepEqual((await stream.until('plan')).data.items, [
    { text: 'Edit it', status: 'in_progress' },
  ]);
  assert.deepEqual((await stream.until('tool')).data.diff, [
    { path: '/a', old_text: 'x', new_text: 'y' },
  ]);
  const { title, options } = (await stream.until('ask')).data;
  assert.deepEqual([title, options.map(({ kind }: any) => kind)], ['Edit a', ['allow', 'deny']]);
});

test('says that a login is needed, or that the command is missing', async (t) => {
  for (const [acp, cause] of [
    [`${ACP} locked`, /needs a login.*Run `agent login`/],
    ['no-such-agent-here', /not found/],
  ] as const) {
    const { client } = await start(t, { registry: loadAgents({ acp }, temporaryFolder(t)) });
    assert.match((await client.run({ request_id: 'r', text: 'Hi' })).error, cause);
  }
});

test('what the agent says just after it has answered belongs to that reply, and not to the next', async (t) => {
  const { open } = await startWithAcp(t, {
    async prompt(session, text) {
      await session.say(text);
      if (text === 'Next') return;
      void (async () => {
        for (const late of [' two', ' three']) await sleep(300).then(() => session.say(late));
        await sleep(300);
        await session.update({ sessionUpdate: 'tool_call', toolCallId: 't', title: 'Late' });
      })();
    },
  });
  const [first, next] = [await open('One'), await open('Next')];
  assert.equal((await first.until('tool')).data.title, 'Late');
  assert.deepEqual((await first.until()).data, { text: 'One two three' });
  await next.until();
  assert.deepEqual(
    next.events.slice(2).map(({ data }) => data.text),
    ['Next', 'Next'],
  );
});

test('a Stop after the answer leaves the reply finished, even if the agent never falls silent', async (t) => {
  let cancelled = false;
  const { open, client } = await startWithAcp(t, {
    async prompt(session) {
      void (async () => {
        while (!cancelled && !t.signal.aborted) await sleep(100).then(() => session.say('.'));
      })();
    },
    cancel: () => (cancelled = true),
  });
  const stream = await open('Go');
  await stream.until('delta');
  const { status, text } = await client.json(`tasks/${stream.taskId}/cancel`, {});
  assert.deepEqual([status, (await stream.until()).data], ['completed', { text }]);
  assert.match(text, /^\.{2,}$/);
});

test('what trails a stopped reply never reaches the next', async (t) => {
  const stopped = Promise.withResolvers<StopReason>();
  const { open, client } = await startWithAcp(t, {
    async prompt(session, text) {
      await session.say(text);
      if (text === 'Next') return sleep(400, undefined);
      void stopped.promise.then(() => sleep(200)).then(() => session.say('Stray'));
      return stopped.promise;
    },
    cancel: () => stopped.resolve('cancelled'),
  });
  const [first, next] = [await open('One'), await open('Next')];
  await first.until('delta');
  await client.json(`tasks/${first.taskId}/cancel`, {});
  assert.equal((await next.until()).data.text, 'Next');
});

test('every way of ending keeps the text, and an error is a plain sentence', async (t) => {
  const overloaded = 'API Error: 529 {"type":"error","error":{"message":"Overloaded"}}';
  const endings: [StopReason | Error, object][] = [
    ['max_tokens', { cut_off: 'max_tokens' }],
    ['max_turn_requests', { cut_off: 'max_turn_requests' }],
    ['refusal', { error: 'The agent refused this task' }],
    ['cancelled', { error: 'The agent cancelled this task' }],
    [new Error('No disk'), { error: 'The agent failed: No disk' }],
    [
      RequestError.internalError({ service: 'session' }, 'Broken'),
      { error: 'The agent failed: Broken' },
    ],
    [
      RequestError.internalError({}, overloaded),
      { error: 'The agent failed: API Error: 529 Overloaded' },
    ],
    [new RequestError(-32000, 'Quota used up'), { error: 'The agent failed: Quota used up' }],
    [RequestError.internalError(), { error: 'The agent failed, and gave no reason' }],
  ];
  const { open } = await startWithAcp(t, {
    async prompt(session, text) {
      const [ending] = endings[Number(text)] ?? [];
      if (ending) await session.say('So far');
      if (ending instanceof Error) throw ending;
      return ending;
    },
  });
  const end = async (text: string) =>
    (await (await open(text, { conversation_id: text })).until()).data;
  await Promise.all(
    endings.map(async ([, expected], at) =>
      assert.partialDeepStrictEqual(await end(`${at}`), { text: 'So far', ...expected }),
    ),
  );
  assert.deepEqual(await end('Say nothing'), { text: '' });
});

test('inlines an image only if it is one that a model takes', async (t) => {
  const { open, client } = await startWithAcp(t, {
    capabilities: { promptCapabilities: { image: true } },
    prompt: (session, _, blocks) => session.say(blocks.map(({ type }) => type).join()),
  });
  const gif = Buffer.from('R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==', 'base64');
  await client.upload('real', 'a.gif', 'image/gif', gif);
  await client.upload('junk', 'b.png', 'image/png', 'Not an image');
  await client.upload('empty', 'c.png', 'image/png', '');
  const stream = await open('Look', { attachments: ['real', 'junk', 'empty'] });
  assert.equal((await stream.until()).data.text, 'text,image,resource_link,resource_link');
});
