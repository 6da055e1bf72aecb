import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { test } from 'node:test';
import { AgentRegistry } from '../../agents/agent-registry.ts';
import type { Agent } from '../../agents/agent.ts';
import { start, temporaryFolder } from '../../testing/start.ts';
import { answering, asking, tamper, type Tamperer } from '../../testing/tampering-proxy.ts';
import { examine } from './examine.ts';

const MESSAGE = /^POST \/message/;
const LIST = /^GET \/conversations\?/;
const TASKS = /^GET \/conversations\/.+\/tasks/;
const PATCH = /^PATCH /;

const agent: Agent = {
  accepts: ['text/*'],
  async run({ emit }) {
    for (const text of ['o', 'k']) emit({ type: 'delta', text });
    return undefined;
  },
};

const deleted = new Set<string>();

/** Each fault: the route that has it, what it does, and the failure that must name it. */
const FAULTS: Record<string, [RegExp, Tamperer, RegExp]> = {
  'runs a repeat twice': [
    MESSAGE,
    asking(({ body }) => (body.request_id = randomUUID())),
    /repeated request_id.*started another task/,
  ],
  'ignores the cursor': [
    MESSAGE,
    asking(({ headers }) => headers.delete('last-event-id')),
    /Last-Event-ID.*sent that event again/,
  ],
  'ignores the cursor of a GET': [
    /\/events/,
    asking(({ headers }) => headers.delete('last-event-id')),
    /events is the same stream.*ignores Last-Event-ID/,
  ],
  'forgets an early Stop': [
    /^POST \/requests/,
    async () => Response.json({ task_id: 't', status: 'cancelled' }),
    /cancelled before it arrives.*it ran/,
  ],
  'only says that it stops': [
    /^POST \/tasks\/.+\/cancel/,
    async () => Response.json({ task_id: 't', status: 'cancelled' }),
    /stops a running task.*ended as `end`/,
  ],
  'lists a route that it lacks': [
    /^GET \/tasks\/[^/]+$/,
    async () => Response.json({}, { status: 404 }),
    /GET \/tasks\/:id.*answered 404/,
  ],
  'has revs that do not rise': [
    PATCH,
    answering((row) => (row.rev = 1)),
    /PATCH.*`rev` did not rise/,
  ],
  'ignores `since`': [
    LIST,
    asking(({ url }) => url.searchParams.set('since', '0')),
    /lists it.*not above `since`/,
  ],
  'has no tombstones': [
    LIST,
    answering(
      (page) => (page.conversations = page.conversations.filter((row: any) => !row.deleted)),
    ),
    /DELETE.*no tombstone/,
  ],
  'has a poll that never wakes': [
    /^GET \/conversations\?.*wait=25$/,
    () => new Promise(() => undefined),
    /A poll waits.*still waiting/,
  ],
  'has a poll that never waits': [
    LIST,
    asking(({ url }) => url.searchParams.delete('wait')),
    /A poll waits.*no rows/,
  ],
  'lets read_rev fall': [
    PATCH,
    answering((row, { body }) => (row.read_rev = body.read_rev ?? row.read_rev)),
    /`read_rev` only rises.*older one/,
  ],
  'leaves out a finished task’s events': [
    TASKS,
    answering(({ tasks }) => tasks.forEach((task: any) => delete task.events)),
    /each task once.*lack its `end`/,
  ],
  'ignores `before`': [
    TASKS,
    asking(({ url }) => url.searchParams.delete('before')),
    /paged by.*`before`/,
  ],
  'ignores `view`': [
    /\/events/,
    asking(({ url }) => url.searchParams.delete('view')),
    /compact view.*not joined/,
  ],
  'ignores `after`': [
    MESSAGE,
    asking(({ body }) => delete body.after),
    /`after` an unknown.*it ran/,
  ],
  'runs a message to a deleted conversation': [
    /^(POST \/message|DELETE)/,
    asking(({ method, url, body }) => {
      if (method === 'DELETE') deleted.add(url.pathname.split('/').at(-1)!);
      else if (deleted.has(body.conversation_id)) body.conversation_id = randomUUID();
    }),
    /new message to a deleted.*it ran/,
  ],
};

test('check fails a server that', { concurrency: true }, async (t) => {
  const folder = temporaryFolder(t);
  const registry = new AgentRegistry([{ id: 'ok', name: 'Ok', agent, folder, roots: [] }]);
  const { url, paired } = await start(t, { registry });
  const failuresOf = async (user: string, base: string, wakeMs?: number) => {
    const findings = await Array.fromAsync(examine({ base, token: paired(user).token, wakeMs }));
    return findings.flatMap(({ verdict, name, reason }) =>
      verdict === 'FAILED' ? `${name}: ${reason}` : [],
    );
  };

  await Promise.all([
    t.test('has no fault, never', async () => {
      await using proxy = await tamper(url, /./, (_, forward) => forward());
      assert.deepEqual(await failuresOf('sound', proxy.url, 20_000), []);
    }),
    ...Object.entries(FAULTS).map(([fault, [route, tamperer, failure]]) =>
      t.test(fault, async () => {
        await using proxy = await tamper(url, route, tamperer);
        assert.match((await failuresOf(fault, proxy.url, 500)).join('\n'), failure);
      }),
    ),
  ]);
});
