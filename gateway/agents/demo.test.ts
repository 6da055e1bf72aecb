import assert from 'node:assert/strict';
import { test } from 'node:test';
import { loadAgents } from '../config.ts';
import { start, temporaryFolder } from '../testing/start.ts';

test('the demo plans in plan mode, is steered, and leaves that mode once its plan is approved', async (t) => {
  const { client, send } = await start(t, { registry: loadAgents({}, temporaryFolder(t)) });
  const stream = await send('Fix it', { settings: { mode: 'plan' } });
  const { ask_id, markdown } = (await stream.until('ask')).data;
  assert.match(markdown, /^## /);
  await (await send('Hurry', { steer: true })).until();
  await client.json(`tasks/${stream.taskId}/answers`, { ask_id, option_id: 'auto' });
  assert.equal((await stream.until('usage')).data.cost.currency, 'USD');
  assert.match((await stream.until()).data.text, /Noted: Hurry\s+The plan is approved/);
  assert.deepEqual((await client.row('c')).settings, { mode: 'auto' });
});
