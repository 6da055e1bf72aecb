import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test, type TestContext } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { RequestError } from '@agentclientprotocol/sdk';
import type { Client } from '../../testing/client.ts';
import { startWithAcp, type Script, type ScriptedSession } from '../../testing/scripted-acp.ts';
import { start, temporaryFolder } from '../../testing/start.ts';

const DESK = { agent_session: 'desk' };
const IMPATIENT = { loadMs: 1500 };
const never = () => new Promise<never>(() => undefined);

/** Its `say` gives the session that answered, or the error, and then the codes of any notices. */
async function talking(t: TestContext, script: Script, waits = {}) {
  const gateway = await startWithAcp(t, script, waits);
  const say = async (more: object = DESK, client?: Client) => {
    const stream = await gateway.open('Go', more, client);
    const { text, error } = (await stream.until()).data;
    const notices = stream.events.filter(({ type }) => type === 'notice');
    return [error ?? text, ...notices.map(({ data }) => data.code)];
  };
  return { ...gateway, say };
}

describe('an ACP session', { concurrency: 3 }, () => {
  const losses: Record<string, Script> = {
    fails: { load: () => Promise.reject(new Error('No such thing')) },
    'fails with the code of a missing login': {
      load: () => Promise.reject(new RequestError(-32000, 'Session desk not found')),
    },
    'fails with that code for any other reason': {
      load: () => Promise.reject(new RequestError(-32000, 'Cannot parse /home/author/desk.json')),
    },
    hangs: { load: never },
    'ends the agent': { load: ({ socket }) => socket.destroy() },
    'wedges the agent': { load: ({ socket }) => (socket.cork(), never()) },
    'is not offered': { capabilities: {} },
  };
  for (const [how, script] of Object.entries(losses)) {
    test(`is replaced for good, with a notice, when its load ${how}`, async (t) => {
      const { say } = await talking(t, script, IMPATIENT);
      const [session, notice] = await say();
      assert.match(`${session} ${notice}`, /^s\d fresh_session$/);
      assert.deepEqual(await say(), [session]);
    });
  }

  test('is kept while its history still arrives, and none of that is a reply', async (t) => {
    const { say } = await talking(
      t,
      {
        async load(session) {
          for (let line = 0; line < 20; line++) await sleep(100).then(() => session.say('Old'));
          void sleep(100).then(() => session.say('Old'));
        },
      },
      IMPATIENT,
    );
    assert.deepEqual(await say(), ['desk']);
  });

  test('is kept by an agent that is as slow to make a new one', async (t) => {
    const awake = Promise.withResolvers<unknown>();
    const { say } = await talking(
      t,
      {
        create: () => sleep(400).then(awake.resolve),
        load: () => awake.promise.then(() => sleep(50)),
      },
      IMPATIENT,
    );
    assert.deepEqual(await say(), ['desk']);
  });

  test('that loads too late does no harm', async (t) => {
    const late = Promise.withResolvers<unknown>();
    let old: ScriptedSession;
    const { say } = await talking(
      t,
      {
        load: (session) => ((old ??= session), late.promise),
        async prompt(session) {
          await old.say('Old');
          late.resolve(true);
          await session.say(session.id);
        },
      },
      IMPATIENT,
    );
    assert.deepEqual([await say(), await say()], [['s1', 'fresh_session'], ['s1']]);
  });

  test('is kept through a missing login', async (t) => {
    const script: Script = { load: () => Promise.reject(RequestError.authRequired()) };
    const { say } = await talking(t, script);
    assert.match((await say())[0], /needs a login/);
    script.load = undefined;
    assert.deepEqual(await say(), ['desk']);
  });

  test('is kept through a Stop during its load, which harms no other conversation', async (t) => {
    const loading = Promise.withResolvers<unknown>();
    const busy = Promise.withResolvers<undefined>();
    const script: Script = {
      load: () => (loading.resolve(true), never()),
      async prompt(session, text) {
        await session.say(session.id);
        if (text === 'Busy') await busy.promise;
      },
    };
    const { say, open, client } = await talking(t, script, { loadMs: 1e9 });
    const other = await open('Busy', { conversation_id: 'other' });
    await other.until('delta');
    const stopped = await open('Go', DESK);
    await loading.promise;
    script.load = undefined;
    await client.json(`tasks/${stopped.taskId}/cancel`, {});
    assert.deepEqual(await say(), ['desk']);
    busy.resolve(undefined);
    assert.deepEqual((await other.until()).data, { text: 's1' });
  });

  test('that the running agent has forgotten is replaced by the next message', async (t) => {
    const script: Script = {};
    const { say } = await talking(t, script);
    await say();
    script.load = script.prompt = () => Promise.reject(new Error('Session not found'));
    assert.match((await say())[0], /Session not found/);
    script.prompt = undefined;
    assert.deepEqual(await say(), ['s1', 'fresh_session']);
  });

  test('that never opens fails its task, and the next starts the agent again', async (t) => {
    const script: Script = { create: never };
    const { say, sockets } = await talking(t, script, { answerMs: 1500 });
    assert.match((await say({}))[0], /did not open a session/);
    script.create = undefined;
    assert.deepEqual([await say({}), sockets.length], [['s1'], 2]);
  });

  test('is listed and continued by its user alone, even once it has been replaced', async (t) => {
    const script: Script = { load: () => Promise.reject(new Error('Lost')) };
    const { say, client, paired } = await talking(t, script);
    const guest = paired('guest');
    await Promise.all([say({}), say({}, guest)]);
    const listed = async (who: Client) =>
      (await who.json('agents/acp/sessions')).map(({ id }: any) => id);
    const [[, mine], [theirs]] = [await listed(client), await listed(guest)];
    for (const who of [client, guest]) await who.json('conversations/c/release', {});
    assert.deepEqual(await say({}, guest), ['s3', 'fresh_session']);
    assert.deepEqual(
      [await listed(client), await listed(guest)],
      [
        ['desk', mine],
        [theirs, 's3'],
      ],
    );

    for (const [who, id] of [
      [guest, 'desk'],
      [guest, mine],
      [client, theirs],
      [client, 's3'],
    ]) {
      const message = { request_id: 'r', text: 'Go', agent_session: id };
      assert.deepEqual(await who.refusal('message', message), [400, 'unknown_agent_session']);
      assert.equal((await who.fetch('api/v1/sessions', { agentSession: id })).status, 400);
    }
    script.load = undefined;
    assert.deepEqual(await say({ conversation_id: 'd', agent_session: 's3' }, guest), ['s3']);
  });

  test('in a store of version 1 belongs to the user of its conversation', async (t) => {
    const data = temporaryFolder(t);
    const fixture = join(import.meta.dirname, '../../../e2e/formats/gateway-v1-unfinished.db');
    cpSync(fixture, join(data, 'gateway.db'));
    const { client, paired } = await start(t, { data });
    const statuses = [];
    for (const who of [client, paired('guest')])
      for (const agentSession of ['owners', 'guests'])
        statuses.push((await who.fetch('api/v1/sessions', { agentSession })).status);
    assert.deepEqual(statuses, [200, 400, 400, 200]);
  });
});
