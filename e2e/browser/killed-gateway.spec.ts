import { MESSAGE } from '../support/faults.ts';
import { expect, test } from '../support/fixtures.ts';
import { STATUS } from '../support/status.ts';
import { allowStreamsOnly } from './streams-only.ts';

test('reports a run that died with the gateway, and runs it again only when told', async ({
  app,
  agent,
  gateway,
  network,
}) => {
  await app.begin(agent, 'Work', 'Half');
  await app.send('Queued');
  await expect.poll(() => network.requests(MESSAGE)[1]?.events.length).toBeGreaterThan(0);
  agent.echo();
  await gateway.restart();

  await app.hurry(app.expectSettled('Work', 'Queued'), 3000);
  await expect(app.text('The server stopped while this was running')).toBeVisible();
  await expect(app.text(STATUS.failed)).toBeVisible();
  await expect(app.text('Not run')).toBeVisible();
  expect(agent.prompts).toEqual(['Work']);

  await app.button('Run again').click();
  await expect(app.replies.last()).toHaveText('Re: Work');
  await app.button('Run it now').click();
  await expect(app.replies.last()).toHaveText('Re: Queued');
  expect(agent.prompts).toEqual(['Work', 'Work', 'Queued']);
});

test('runs once when the answer is lost, the app is killed and the gateway restarts', async ({
  app,
  agent,
  gateway,
  network,
}) => {
  agent.echo();
  allowStreamsOnly(network);
  const deaf = network.inject({ kind: 'mute' }, { on: MESSAGE });
  await app.send('Pay the bill');
  await agent.run('Pay the bill');
  const { body } = network.requests(MESSAGE)[0];
  expect(await (await gateway.post('message', JSON.parse(body))).text()).toContain('event: end');

  const url = app.page.url();
  await app.page.goto('about:blank');
  await gateway.restart();
  deaf.lift();
  await app.page.goto(url);
  await app.expectSettled('Pay the bill', 'Re: Pay the bill');
  expect(agent.prompts).toEqual(['Pay the bill']);
});
