import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import type { DeskTurn } from '../agents/agent-conversation.ts';
import type { Agent, SteerOutcome } from '../agents/agent.ts';
import { until } from '../testing/client.ts';
import { start, temporaryFolder } from '../testing/start.ts';

/** A running turn, and a second message that has been handed to it. The test gives the outcome. */
async function steered(t: TestContext) {
  const { promise, resolve } = Promise.withResolvers<SteerOutcome>();
  const steer = t.mock.fn<NonNullable<Agent['steer']>>(() => promise);
  const gateway = await start(t, {}, { steers: true, steer });
  const turn = await gateway.send('Go');
  const run = await gateway.runOf('Go');
  const message = await gateway.send('Left', { steer: true, after: 'Go' });
  return { ...gateway, turn, run, message, steer, resolve };
}

test('a steered message is started first, sent once, and shown in the turn that took it', async (t) => {
  const { client, send, turn, run, message, steer, resolve, agent } = await steered(t);
  assert.equal((await client.json(`tasks/${message.taskId}`)).started, true);
  await send('Left', { steer: true });
  resolve('injected');
  const { text, steered_into } = (await message.until()).data;
  assert.deepEqual([text, steered_into, steer.mock.callCount()], ['', turn.taskId, 1]);
  assert.deepEqual((await turn.until('steer')).data, { request_id: 'Left', text: 'Left' });
  assert.equal((await client.row('c')).result_rev, 0);

  const followUp = await send('Then', { after: 'Left' });
  run.fail('Broke');
  assert.deepEqual([(await followUp.until()).data.code, agent.runs.length], ['skipped', 1]);
});

test('a message that the agent did not take runs in its own place', async (t) => {
  const { send, turn, run, message, resolve, agent, runOf } = await steered(t);
  await send('Later');
  run.finish();
  await turn.until();
  resolve('idle');
  (await runOf('Left')).finish('Turned');
  assert.equal((await message.until()).data.text, 'Turned');
  assert.equal((await agent.nth(2)).text, 'Later');
});

test('a message with an unknown outcome fails, and so does one that a crash cut off', async (t) => {
  const { message, resolve, run, turn, agent, store } = await steered(t);
  const data = temporaryFolder(t);
  store.db.run('VACUUM INTO ?', join(data, 'gateway.db'));
  resolve('unknown');
  assert.match((await message.until()).data.error, /not sent again/);
  run.finish();
  await turn.until();
  assert.equal(agent.runs.length, 1);
  const next = await start(t, { data });
  assert.equal((await next.client.events(message.taskId)).at(-1)!.data.code, 'interrupted');
});

test('stopping a steered message takes it back, and leaves the turn alone', async (t) => {
  const { client, steer, resolve, run, turn, agent } = await steered(t);
  assert.equal((await client.json('requests/Left/cancel', {})).status, 'cancelled');
  assert.deepEqual([steer.mock.calls[0].arguments[2].aborted, run.signal.aborted], [true, false]);
  resolve('idle');
  run.finish();
  await turn.until();
  assert.equal(agent.runs.length, 1);
});

test('a turn that the agent begins is a task, and a message waits behind it', async (t) => {
  const { client, send, runOf, exchange, agent } = await start(t);
  await exchange('Go');
  const { conversation } = await runOf('Go');
  const own = conversation.beginTurn()!;
  assert.equal(conversation.beginTurn(), undefined);
  await send('Next', { steer: true });
  const [, task, next] = await client.tasks('c');
  assert.deepEqual(
    [task.origin, task.text, task.status, next.status],
    ['agent', '', 'running', 'queued'],
  );

  const stream = await client.follow(task.task_id);
  own.emit({ type: 'delta', text: 'By the way' });
  await client.json(`tasks/${task.task_id}/cancel`, {});
  assert.deepEqual([(await stream.until()).data.text, agent.runs.length], ['By the way', 1]);
  own.end();
  await runOf('Next');
});

const isIdle = ({ activity }: any) => activity === 'idle';
const deskTurn = (text: string, afterTaskId?: string): DeskTurn => ({
  afterTaskId,
  text,
  events: [{ type: 'delta', text: `Re: ${text}` }],
  messageIds: [text],
});

test('desk turns take their places, before a message that has not started', async (t) => {
  const prepare: Agent['prepare'] = async ({ text, conversation }) => {
    const [first, , , fourth] = conversation.knownTurns();
    if (text === 'One') await conversation.addDeskTurns([deskTurn('A'), deskTurn('B')]);
    if (text !== 'Three') return;
    await conversation.addDeskTurns([deskTurn('A2', first.taskId), deskTurn('C', fourth.taskId)]);
  };
  const { client, exchange, runOf, store } = await start(t, {}, { prepare });
  await exchange('One');
  (await runOf('One')).keepMessageId('m1');
  await exchange('Two');
  await until(() => Date.now() > store.revisions.current('owner') + 2);
  await exchange('Three');
  const tasks = await client.tasks('c');
  assert.deepEqual(
    tasks.map(({ text, origin }) => `${origin} ${text}`),
    ['desk A', 'desk A2', 'desk B', 'user One', 'user Two', 'desk C', 'user Three'],
  );
  assert.deepEqual([tasks[0].status, tasks[0].events[2].text], ['completed', 'Re: A']);
  const known = (await runOf('Three')).conversation.knownTurns();
  assert.deepEqual(
    known.flatMap(({ messageIds }) => messageIds),
    ['A', 'A2', 'B', 'm1', 'C'],
  );
});

test('an idle conversation is released to the desk, and catches up when it is opened', async (t) => {
  const catchUp = t.mock.fn<NonNullable<Agent['catchUp']>>((conversation) =>
    conversation.addDeskTurns([deskTurn('Desk', conversation.knownTurns()[0].taskId)]),
  );
  const release: Agent['release'] = async (each) => ({ command: `resume ${each.agentSession()}` });
  const { client, send, runOf } = await start(t, {}, { catchUp, release });
  const stream = await send('Go');
  const run = await runOf('Go');
  run.keepAgentSession('s1');
  const assertBusy = async () =>
    assert.deepEqual(await client.refusal('conversations/c/release', {}), [
      409,
      'conversation_busy',
    ]);
  await assertBusy();
  const subagent = run.beginSubagent('Helper', 'Help')!;
  run.finish();
  const { rev } = (await stream.until()).data;
  await assertBusy();
  subagent.end();
  await until(async () => (await client.json('conversations')).conversations.every(isIdle));
  const { rev: listed } = await client.json('conversations');
  assert.deepEqual(await client.json('conversations/c/release', {}), { command: 'resume s1' });

  await client.tasks('c');
  assert.equal(catchUp.mock.callCount(), 0);
  await client.json('conversations/c/tasks?open=true');
  const [row] = (await client.json(`conversations?since=${listed}&wait=25`)).conversations;
  const { tasks } = await client.json(`conversations/c/tasks?since=${rev}`);
  assert.deepEqual([tasks[0].text, row.result_rev], ['Desk', rev]);
});

test('a drain waits for running tasks and starts no queued one', async (t) => {
  const { client, send, runOf, scheduler } = await start(t);
  const busy: boolean[] = [];
  scheduler.onBusyChange((now) => busy.push(now));
  for (const text of ['One', 'Two', 'Three']) await send(text);
  (await runOf('One')).finish();
  const two = await runOf('Two');
  const drained = scheduler.drain().then(() => two.signal.aborted);
  setImmediate(() => two.finish());
  assert.equal(await drained, true);
  assert.deepEqual([busy, (await client.tasks('c'))[2].status], [[false, true, false], 'queued']);
});

test('a queued task whose agent a reload has removed fails unstarted', async (t) => {
  const { send, runOf, registry } = await start(t);
  await send('One');
  const queued = await send('Two');
  registry.replace([{ ...registry.get(), id: 'other' }]);
  (await runOf('One')).finish();
  const { error, text } = (await queued.until()).data;
  assert.deepEqual([error, text], ['The server no longer has an agent named puppet', undefined]);
});
