import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import type { Agent, Question } from '../agents/agent.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import { until } from '../testing/client.ts';
import { start, temporaryFolder } from '../testing/start.ts';

const mode = (value: string) => ({
  id: 'mode',
  name: 'Mode',
  category: 'mode',
  value,
  options: [],
});
const refuseWild = async ({ mode }: Record<string, string>) => {
  if (mode === 'wild') throw new Error('No such mode');
};
const CONFIGURABLE: Partial<Agent> = {
  prepare: ({ settings }) => refuseWild(settings),
  configure: (_, settings) => refuseWild(settings),
};

test('a message’s settings are kept once the agent takes them, and a refusal runs nothing', async (t) => {
  const data = temporaryFolder(t);
  const { client, send, exchange, agent, stop } = await start(t, { data }, CONFIGURABLE);
  await exchange('One', '', { settings: { mode: 'plan', model: 'large' } });
  const refused = await send('Two', { settings: { mode: 'wild' } });
  assert.equal((await refused.until()).data.error, 'No such mode');
  assert.deepEqual([(await client.tasks('c'))[1].started, agent.runs.length], [false, 1]);

  await send('One', { settings: { model: 'large', mode: 'plan' } });
  await assert.rejects(send('One', { settings: { mode: 'ask' } }), /request_conflict/);
  await stop();
  const next = await start(t, { data }, CONFIGURABLE);
  await next.send('Three');
  const kept = (await next.runOf('Three')).conversation.settings();
  assert.deepEqual(kept, { mode: 'plan', model: 'large' });
});

test('a choice that is made after a message was queued holds for that message too', async (t) => {
  const { client, send, runOf } = await start(t, {}, CONFIGURABLE);
  await send('One');
  const queued = { settings: { mode: 'ask', model: 'large' } };
  await send('Two', queued);
  await client.call('PATCH', 'conversations/c', { settings: { mode: 'plan' } });
  (await runOf('One')).finish();
  assert.deepEqual((await runOf('Two')).conversation.settings(), { mode: 'plan', model: 'large' });
  // Its repeat still matches.
  await send('Two', queued);
});

test('an agent with no settings refuses any', async (t) => {
  const { client, send, agent } = await start(t);
  const stream = await send('Go', { settings: { mode: 'plan' } });
  assert.match((await stream.until()).data.error, /no settings/);
  const answer = await client.call('PATCH', 'conversations/c', { settings: { mode: 'plan' } });
  assert.deepEqual([answer.code, agent.runs], ['bad_setting', []]);
});

test('the row follows a PATCH and the agent’s own changes, and takes its title', async (t) => {
  const { client, send, runOf } = await start(t, {}, CONFIGURABLE);
  const stream = await send('Go');
  const { conversation, finish } = await runOf('Go');
  const patch = (change: object) => client.call('PATCH', 'conversations/c', change);
  await patch({ settings: { mode: 'plan', model: 'large' } });
  assert.equal((await patch({ settings: { mode: 'wild' }, pinned: true })).code, 'bad_setting');
  conversation.report({ type: 'title', title: 'Named' });
  const row = await client.row('c');
  assert.deepEqual([row.settings.mode, row.pinned, row.title], ['plan', true, 'Named']);

  conversation.report({ type: 'settings', settings: [mode('ask')], changed: { mode: 'ask' } });
  assert.deepEqual((await stream.until('settings')).data, { settings: [mode('ask')] });
  await patch({ title: 'Mine' });
  conversation.report({ type: 'title', title: 'Named again' });
  const { title, settings } = await client.row('c');
  assert.deepEqual([title, settings], ['Mine', { mode: 'ask', model: 'large' }]);

  finish();
  await stream.until();
  conversation.report({ type: 'settings', settings: [mode('ask')] });
  const next = await send('Next', { settings: { mode: 'plan' } });
  assert.equal((await next.until('settings')).data.settings[0].value, 'plan');
});

test('a task that is being prepared is stopped unstarted, and outlives a shutdown', async (t) => {
  const data = temporaryFolder(t);
  let preparing = 0;
  const prepare: Agent['prepare'] = async ({ signal }) => {
    preparing++;
    await once(signal, 'abort');
  };
  const { client, send, agent, stop } = await start(t, { data }, { prepare });
  await send('One');
  await send('Two');
  const { status, started } = await client.json('requests/One/cancel', {});
  await until(() => preparing === 2);
  await stop();
  assert.deepEqual([status, started, agent.runs], ['cancelled', false, []]);
  assert.equal((await (await start(t, { data })).agent.nth(0)).text, 'Two');
});

test('the last options are given when the agent cannot answer', async (t) => {
  const data = temporaryFolder(t);
  const offered = { settings: [mode('ask')], commands: [] };
  const options = t.mock.fn(async () => offered);
  const failing = () => Promise.reject(new Error('Not logged in'));
  options.mock.mockImplementationOnce(failing);
  const { client, stop, send, runOf } = await start(t, { data }, { options });
  assert.ok((await client.json('info')).features.includes('options'));
  assert.deepEqual(await client.refusal('agents/puppet/options'), [424, 'agent_failed']);
  assert.deepEqual(await client.json('agents/puppet/options'), offered);
  assert.deepEqual(await client.refusal('agents/puppet/options?folder=/'), [400, 'unknown_folder']);
  await send('Go');
  const commands = [{ name: 'review' }];
  (await runOf('Go')).conversation.report({ type: 'commands', commands });
  await stop();
  const next = await start(t, { data }, { options: failing });
  assert.deepEqual(await next.client.json('agents/puppet/options'), { ...offered, commands });
});

const FORM: Question = {
  title: 'Deploy',
  options: [{ id: 'skip', label: 'Skip' }],
  fields: [
    { id: 'to', label: 'Where?', type: 'choice', options: [{ id: 'eu', label: 'EU' }] },
    { id: 'also', label: 'Also', type: 'choices', options: [{ id: 'docs', label: 'Docs' }] },
    { id: 'count', label: 'Count', type: 'number', required: true },
    { id: 'now', label: 'Now', type: 'boolean' },
    { id: 'note', label: 'Note', type: 'text' },
  ],
};

test('a form takes only values that fit its fields, and repeats them', async (t) => {
  const { client, send, runOf } = await start(t);
  const stream = await send('Go');
  const answered = (await runOf('Go')).ask(FORM);
  const { ask_id, detail } = (await stream.until('ask')).data;
  assert.match(detail, /^Where\?\n- EU\n\nAlso/);
  const values = { to: 'eu', also: ['docs'], count: 0, now: false, note: '' };
  const path = `tasks/${stream.taskId}/answers`;
  const wrong = { to: 'us', also: ['docs', 'docs'], count: undefined, now: 1, note: [], other: 1 };
  for (const [id, value] of Object.entries(wrong)) {
    const body = { ask_id, values: { ...values, [id]: value } };
    assert.deepEqual(await client.refusal(path, body), [400, 'bad_answer'], id);
  }
  await client.json(path, { ask_id, values });
  assert.deepEqual(await answered, { values });
  assert.deepEqual((await stream.until('ask_done')).data, { ask_id, values });
});

test('a huge plan or form is cut to the limit, and an agent can withdraw an ask', async (t) => {
  const { client, send, runOf } = await start(t);
  const stream = await send('Go');
  const withdrawal = new AbortController();
  const huge = '好\n'.repeat(1e6);
  const fields = FORM.fields!.map((field) => ({ ...field, description: huge }));
  const answered = (await runOf('Go')).ask({ ...FORM, markdown: huge, fields }, withdrawal.signal);
  const ask = (await stream.until('ask')).data;
  assert.ok(ask.truncated && Buffer.byteLength(JSON.stringify(ask)) < GATEWAY_LIMITS.askBytes + 99);
  withdrawal.abort();
  assert.deepEqual(
    [await answered, (await stream.until('ask_done')).data.withdrawn],
    [undefined, true],
  );
  assert.equal((await client.row('c')).activity, 'running');
});

test('a tool’s image is stored once, and goes with its conversation', async (t) => {
  const { client, send, runOf } = await start(t);
  await send('Go');
  const { conversation, emit } = await runOf('Go');
  const png = Buffer.from('\x89PNG and more', 'latin1');
  const image = conversation.keepImage(png, 'image/jpeg')!;
  assert.deepEqual([conversation.keepImage(png, 'image/png'), image.name], [image, 'image.png']);
  emit({ type: 'tool', tool_id: 't', images: [image] });
  const response = await client.fetch(`attachments/${image.id}`);
  assert.deepEqual(Buffer.from(await response.arrayBuffer()), png);
  await client.call('DELETE', 'conversations/c');
  assert.equal((await client.fetch(`attachments/${image.id}`)).status, 404);
});
