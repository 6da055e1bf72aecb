import assert from 'node:assert/strict';
import { describe, test, type TestContext } from 'node:test';
import { serveAcp } from '../../../e2e/support/acp-server.ts';
import { TestAgent } from '../../../e2e/support/test-agent.ts';
import { until } from '../../testing/client.ts';
import { start, temporaryFolder } from '../../testing/start.ts';
import { outlineOf } from '../../testing/tour.ts';
import { AgentRegistry } from '../agent-registry.ts';
import { AcpAgent } from './acp-agent.ts';
import type { AcpWaits } from './waits.ts';

async function serving(t: TestContext, waits: Partial<AcpWaits> = {}) {
  const agent = new TestAgent();
  agent.settings = { mode: ['auto', 'plan'], model: ['small', 'large'] };
  const server = await serveAcp(agent);
  t.after(() => server.close());
  const folder = temporaryFolder(t);
  const program = { command: server.command, resume: 'agent --resume' };
  const acp = new AcpAgent(program, folder, { quietMs: 200, ownQuietMs: 300, ...waits });
  const registry = new AgentRegistry([{ id: 'a', name: 'A', agent: acp, folder, roots: [] }]);
  const { client, send } = await start(t, { registry });
  const begin = async (text: string, more = {}) => {
    const stream = await send(text, more);
    return { stream, run: await agent.run(text) };
  };
  const exchange = async (text: string, more = {}) => {
    const { stream, run } = await begin(text, more);
    run.finish(`Re: ${text}`);
    await stream.until();
    return run;
  };
  const nthTask = async (at: number) => {
    await until(async () => (await client.tasks('c'))[at]);
    return client.follow((await client.tasks('c'))[at].task_id, 'full');
  };
  return { agent, client, folder, send, begin, exchange, nthTask };
}

describe('an ACP conversation', { concurrency: 3 }, () => {
  test('runs in the chosen settings, also after a change and after its session was closed', async (t) => {
    const { agent, client, exchange, folder } = await serving(t);
    agent.commands = [{ name: 'review', description: 'Review it', input: { hint: 'what' } }];
    const { settings, commands } = await client.json('agents/a/options');
    assert.deepEqual(
      [settings.map(({ id, value }: any) => `${id} ${value}`), commands],
      [['mode auto', 'model small'], [{ name: 'review', description: 'Review it', hint: 'what' }]],
    );
    const first = await exchange('One', { settings: { mode: 'plan' } });
    assert.deepEqual(first.settings, { mode: 'plan', model: 'small' });
    await client.call('PATCH', 'conversations/c', { settings: { model: 'large' } });
    assert.equal(first.session.settings['model'], 'large');
    assert.deepEqual(await client.json('conversations/c/release', {}), {
      command: `agent --resume ${first.session.id}`,
      folder,
    });
    await until(() => !first.session.isOpen);
    assert.deepEqual((await exchange('Two')).settings, { mode: 'plan', model: 'large' });
  });

  test('fails unstarted on a setting that is refused or unknown, and keeps the others as they were', async (t) => {
    const { agent, client, send, exchange } = await serving(t);
    agent.refuses = ['plan'];
    const refusals: [object, string][] = [
      [{ model: 'large', mode: 'plan' }, 'The agent refused "Plan" for Mode: Not allowed'],
      [{ mode: 'wild' }, 'The agent does not offer "wild" for Mode. Choose another'],
      [{ colour: 'red' }, 'The agent has no setting named "colour"'],
    ];
    for (const [settings, error] of refusals) {
      assert.equal((await (await send(error, { settings })).until()).data.error, error);
    }
    assert.deepEqual([agent.prompts, (await client.tasks('c'))[0].started], [[], false]);
    assert.deepEqual((await exchange('Go')).settings, { mode: 'auto', model: 'small' });
    // This model has no effort, and the user cannot unset one.
    await exchange('On', { settings: { model: 'large', effort: 'high' } });
  });

  test('follows a mode that the agent changes in a turn, but not one that it changes when idle', async (t) => {
    const { begin, exchange, client } = await serving(t);
    const { run, stream } = await begin('One', { settings: { mode: 'plan' } });
    run.session.change('mode', 'auto');
    run.finish();
    await stream.until();
    run.session.change('mode', 'plan');
    run.session.update({ sessionUpdate: 'session_info_update', title: 'Named' });
    await until(async () => (await client.row('c')).title === 'Named');
    assert.equal((await exchange('Two')).settings['mode'], 'auto');
  });

  test('asks a form of every kind of field, which can be skipped', async (t) => {
    const { begin, client } = await serving(t);
    const { run, stream } = await begin('Go');
    const ask = async (answer: object) => {
      const response = run.session.askForm('Which?', {
        required: ['a'],
        properties: {
          a: { type: 'string', enum: ['x'] },
          b: { type: 'array', items: { anyOf: [{ const: 'y', title: 'Y' }] } },
          c: { type: 'string' },
          d: { type: 'integer' },
          e: { type: 'boolean' },
        },
      });
      const { ask_id, fields } = (await stream.until('ask')).data;
      assert.equal(
        fields.map(({ type }: any) => type).join(),
        'choice,choices,text,number,boolean',
      );
      await client.json(`tasks/${stream.taskId}/answers`, { ask_id, ...answer });
      return response;
    };
    const values = { a: 'x', b: ['y'], c: 'z', d: 1, e: false };
    assert.deepEqual(await ask({ values }), { action: 'accept', content: values });
    assert.deepEqual(await ask({ option_id: 'skip' }), { action: 'decline' });
  });

  test('steers, runs the message later if the agent is idle, and never repeats a doubtful one', async (t) => {
    const { agent, begin, send } = await serving(t);
    agent.steering = 'injected';
    const { run, stream } = await begin('Go');
    const steer = async (text: string) => (await (await send(text, { steer: true })).until()).data;
    assert.equal((await steer('Left')).steered_into, stream.taskId);
    agent.steering = 'failed';
    assert.ok((await steer('Doubtful')).error);
    agent.steering = 'promptRequired';
    await send('Later', { steer: true });
    run.finish();
    await agent.run('Later');
    assert.deepEqual([run.steered, agent.prompts], [['Left'], ['Go', 'Later']]);
  });

  test('gives an ask that follows the answer a turn of its own, behind which a message waits', async (t) => {
    const { agent, begin, send, client, nthTask } = await serving(t, { quietMs: 5000 });
    const { run } = await begin('Go');
    run.finish('Started');
    await new Promise(setImmediate);
    const answer = run.session.ask('Deploy?');
    const own = await nthTask(1);
    const { ask_id } = (await own.until('ask')).data;
    await send('Next');
    run.session.say('Deploying');
    await own.until('delta');
    assert.deepEqual(agent.prompts, ['Go']);
    await client.json(`tasks/${own.taskId}/answers`, { ask_id, option_id: 'allow' });
    assert.deepEqual([await answer, (await own.until()).data.text], ['allow', 'Deploying']);
    await agent.run('Next');
  });

  test('takes in desk turns once each, whether or not the session was released', async (t) => {
    const { exchange, client, agent } = await serving(t);
    const { session } = await exchange('One');
    session.addDeskTurn('Unannounced', 'A');
    await exchange('Two');
    await client.json('conversations/c/release', {});
    session.addDeskTurn('One', 'B');
    await client.json('conversations/c/tasks?open=true');
    await until(async () => (await client.tasks('c')).length === 4);
    await exchange('Three');
    assert.deepEqual(
      (await outlineOf(client)).filter((line) => !/^ /.test(line)),
      ['user: One', 'desk: Unannounced', 'user: Two', 'desk: One', 'user: Three'],
    );
    assert.equal(new Set(agent.runs.map((run) => run.session)).size, 1);
  });

  test('keeps two idle sessions open, any with a running command, and none that is deleted', async (t) => {
    const { agent, begin, exchange, client } = await serving(t);
    const { run, stream } = await begin('Serve');
    run.session.update({
      sessionUpdate: 'tool_call',
      toolCallId: 't',
      title: 'serve',
      kind: 'execute',
      status: 'in_progress',
    });
    run.finish();
    await stream.until();
    for (const text of ['A', 'B', 'C']) await exchange(text, { conversation_id: text });
    const open = () =>
      agent.runs.flatMap(({ session, prompt }) => (session.isOpen ? prompt : [])).join();
    await until(() => open() === 'Serve,B,C');
    await client.call('DELETE', 'conversations/c');
    await until(() => open() === 'B,C');
  });

  test('is closed once it has been idle for long', async (t) => {
    const { session } = await (await serving(t, { idleMs: 300 })).exchange('Go');
    await until(() => !session.isOpen);
  });

  test('shows the end of a running command’s output, and all of it when it has ended', async (t) => {
    const { run, stream } = await (await serving(t)).begin('Go', { view: undefined });
    const update = (fields: object) =>
      run.session.update({ sessionUpdate: 'tool_call_update', toolCallId: 't', ...fields });
    const data = `first\n${'x'.repeat(9000)}\nlast`;
    update({ title: 'make', status: 'in_progress', _meta: { terminal_output_delta: { data } } });
    assert.match((await stream.until('tool')).data.output, /^…x+\nlast$/);
    update({ status: 'failed', _meta: { terminal_exit: { exit_code: 2 } } });
    assert.partialDeepStrictEqual((await stream.until('tool')).data, {
      output: data,
      exit_code: 2,
    });
  });
});
