import assert from 'node:assert/strict';
import { test } from 'node:test';
import { loadAgents } from '../../config.ts';
import { answers, modelServer } from '../../testing/model-server.ts';
import { start, temporaryFolder } from '../../testing/start.ts';
import { ChatCompletionsAgent } from './chat-completions-agent.ts';

test('a listed model can be chosen and stays chosen, and another fails unstarted', async (t) => {
  const server = await modelServer(t);
  const reply = server.answer;
  const list = answers(200, { data: [{ id: 'small' }, { id: 'large' }, { id: 7 }] });
  server.answer = (response, body) => (body.messages ? reply : list)(response, body);
  const registry = loadAgents({ openai: `${server.url}v1`, model: 'small' }, temporaryFolder(t));
  const { client, send } = await start(t, { registry });
  const [{ value, options }] = (await client.json('agents/default/options')).settings;
  assert.deepEqual([value, options.map(({ id }: any) => id)], ['small', ['small', 'large']]);

  await (await send('One', { settings: { model: 'large' } })).until();
  const refused = await send('Two', { settings: { model: 'huge' } });
  assert.match((await refused.until()).data.error, /does not offer "huge" for Model/);
  await (await send('Three')).until();
  assert.equal(server.requests[0].url, '/v1/models');
  assert.deepEqual(
    server.requests.flatMap(({ model }: any) => model ?? []),
    ['large', 'large'],
  );
});

test('a server with no list offers the configured model alone', async (t) => {
  const { url } = await modelServer(t, answers(404, '<html>'));
  const { settings } = await new ChatCompletionsAgent(url, 'small').options();
  assert.deepEqual(settings[0].options, [{ id: 'small', label: 'small' }]);
});
