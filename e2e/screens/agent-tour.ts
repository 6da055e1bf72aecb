import type { FaultyProxy } from '../support/faulty-proxy.ts';
import type { GatewayProcess } from '../support/gateway-process.ts';
import type { TestAgent } from '../support/test-agent.ts';
import type { Guide } from './guide.ts';

const STEPS = [
  ...['cart', 'checkout', 'prices', 'tax', 'coupons'].map(
    (it) => ['read', `Read ${it}.ts`] as const,
  ),
  ['edit', 'Edit tax.ts'],
  ['execute', 'npm run lint'],
] as const;

/** What a coding agent shows: its settings, its questions, its tools and its own turns. */
export async function tourOfAgents(guide: Guide, agent: TestAgent, network: FaultyProxy) {
  const { page, composer, t, press, act, at, send, newChat } = guide;

  await newChat('demo');
  await composer.fill('/');
  await at('commands', 'shell');
  await send('form');
  await at('form', 'How should I set up the service?');
  await press('Stop');
  await newChat('demo');
  await send('plan');
  await at('plan', 'Fix the flaky retry');
  await press('Stop');
  await newChat('demo');
  await send('shell');
  await page.getByText('npm run build').click();
  await page.getByText('Read chart.png').click();
  await page.getByRole('article').getByRole('img').waitFor();
  await at('shell', 'scripted build failed');
  await page.getByRole('article').getByRole('img').click();
  await page.getByRole('dialog').waitFor();
  await at('picture', 'png');
  await press('Close');

  await newChat('test');
  await send('Why is the total off by a cent?');
  const run = await agent.run('Why is the total off by a cent?');
  run.say('I will follow the total from the cart to the receipt.');
  for (const [kind, title] of STEPS)
    run.session.update({
      sessionUpdate: 'tool_call',
      toolCallId: title,
      title,
      kind,
      status: 'completed',
    });
  run.say('The tax was rounded on each line. I now round it once, on the sum.');
  run.tool({ id: 'tests', title: 'npm test', status: 'in_progress', output: 'PASS cart.test.ts' });
  await composer.fill('Check the refunds too');
  await at('folded', 'PASS cart.test.ts');
  await press('Send now');
  await at('steered', t('You, while the agent worked'));
  await page.locator('hf-run-line button').click();
  await at('unfolded', 'Read cart.ts');
  await send('Then open a pull request');
  await page.getByRole('list', { name: t('Queued') }).waitFor();
  run.fail('The model is overloaded');
  await at('skipped', t('Not run'));
  run.session.say('The tests have ended in the background, and all of them pass.');
  await at('own-turn', 'in the background');

  // A scripted agent has no command of its own that resumes a session.
  const command = `cd 'shop' && claude --resume '3f2a9c1e-7b64-4d0a-9c55-0e1f2a3b4c5d'`;
  network.inject(
    { kind: 'status', status: 200, body: { command } },
    { on: /\/release$/, times: 1 },
  );
  await act('Continue at the desk');
  await at('desk', 'claude --resume');
  await press('Close');
}

/** What comes of having more than one device or address. */
export async function tourOfDevices(guide: Guide, gateway: GatewayProcess, network: FaultyProxy) {
  const { page, t, press, act, at, send } = guide;

  await act('Archive');
  await press('Conversations');
  await page.getByRole('button', { name: t('Archived') }).click();
  await at('archive', t('Settings'));
  await page.getByRole('link', { name: 'Why is the total' }).click();

  network.down();
  await send('Add a test for the rounding');
  await fetch(`${gateway.url}conversations/${page.url().split('/').at(-1)}`, {
    method: 'DELETE',
    headers: { authorization: `Bearer ${gateway.token}` },
  });
  network.heal();
  await page.reload();
  await at('deleted', t('Move to a new chat'));

  await page.goto(`${network.url}#/connect`);
  await page.getByRole('textbox', { name: t('Server address') }).fill(gateway.url);
  await press('Continue');
  await page.getByLabel(t('Pairing code or token')).fill(gateway.token);
  await press('Connect');
  await at('new-address', t('Keep both'));
}
