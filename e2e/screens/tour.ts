import type { Page } from '@playwright/test';
import { mkdirSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Project } from '../../gateway/testing/project.ts';
import { serveAcp } from '../support/acp-server.ts';
import { STREAM } from '../support/faults.ts';
import { FaultyProxy } from '../support/faulty-proxy.ts';
import { GatewayProcess } from '../support/gateway-process.ts';
import { TestAgent } from '../support/test-agent.ts';
import { tourOfAgents, tourOfDevices } from './agent-tour.ts';
import { tourOfChanges } from './changes-tour.ts';
import { Guide, type Look } from './guide.ts';

const REPLY = `The retry loop had **no delay**, so it raced the restart.

\`\`\`ts
// Wait longer after each failure.
const delay = [1, 3, 8][failures] ?? 30;
\`\`\`

| Attempt | Before | Now |
|---|--:|--:|
| First | 0 s | 1 s |
| Third | 0 s | 8 s |

- [x] Add the back-off
- [ ] Ship it, with jitter $\\pm 20\\%$`;

const TABLE = `| Name | Fee | Limit | Regions | Payouts | Refunds | Disputes | Notes |
${'|---'.repeat(8)}|
${[1, 2, 3, 4].map((at) => `| Provider ${at} | 2.${at}% | ${at}0,000 | Europe and North America | Daily | Free | 15 | Needs a signed contract first |`).join('\n')}`;

/** Walks a phone-sized page through every screen and state, and calls `look` at each. */
export async function tour(page: Page, language: 'en' | 'zh', look: Look): Promise<void> {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'holdfast-tour-'));
  const agent = new TestAgent();
  agent.steering = 'injected';
  await using agentKind = await serveAcp(agent);
  mkdirSync(join(folder.path, 'work/shop'), { recursive: true });
  const project = Project.init(join(folder.path, 'shop'));
  const agents = {
    test: { name: 'Scripted agent', acp: agentKind.command, roots: ['work'] },
    demo: { demo: true },
    coder: { name: 'Coding agent', acp: agentKind.command, folder: 'shop' },
  };
  writeFileSync(join(folder.path, 'agents.json'), JSON.stringify({ agents }));
  await using network: FaultyProxy = await FaultyProxy.start(() => gateway.url);
  const flags = ['--config', join(folder.path, 'agents.json'), '--allow-origin', network.url];
  await using gateway = await GatewayProcess.start(flags);

  const guide = new Guide(page, language, look);
  const { t, press, at, send, newChat } = guide;

  await page.goto(network.url);
  await at('first-run', t('You need a server of your own'));
  await page.getByRole('textbox', { name: t('Server address') }).fill('192.168.1.20:8787');
  await at('plain-http', t('I trust this network'));
  const hang = network.inject({ kind: 'hold' }, { on: /info/ });
  await page.goto(`${network.url}#pair=wrong`);
  await at('waiting', t('Waiting for the server…'));
  hang.lift();
  await at('bad-code', t('Enter a code or token'));
  await page.goto(`${network.url}#pair=${gateway.code}`);
  await press('Choose a folder');
  await at('new-chat', 'work');

  await send('Why does the deploy job fail after a restart?');
  const run = await agent.run('Why does the deploy job fail after a restart?');
  run.finish(REPLY);
  await page.locator('article:not([aria-busy]) math').waitFor();
  await at('reply', 'back-off');
  await press('More actions');
  await at('actions', t('Run again'));
  await page.keyboard.press('Escape');

  await newChat('test');
  await send('Upgrade the shop to the new payment API');
  const long = await agent.run('Upgrade the shop to the new payment API');
  long.say('I will start with the checkout, then the refunds.');
  long.tool({ id: 'a', title: 'Read checkout.ts', status: 'completed' });
  long.tool({ id: 'b', title: 'Run the payment tests', status: 'in_progress' });
  await at('streaming', 'payment tests');
  await send('Then update the changelog');
  await page.context().setOffline(true);
  await at('offline', t('Waiting for a network.'));
  network.inject(
    {
      kind: 'status',
      status: 403,
      body: { error: 'The proxy refused this request', trace_id: '7f3a9c21' },
    },
    { on: STREAM },
  );
  await page.context().setOffline(false);
  await at('refused', '7f3a9c21');
  network.heal();
  await press('Withdraw');
  await press('Stop');
  await at('stopped', t('Unfinished'));

  await newChat('demo');
  await send('fail');
  await at('failed', t('Trace id'));

  await newChat('test');
  await send('Compare the four payment providers, with their fees, limits and regions');
  const table = await agent.run(
    'Compare the four payment providers, with their fees, limits and regions',
  );
  table.say(TABLE);
  await at('table', 'Provider 3');
  table.tool({ id: 'fees', title: 'Fetch the fee schedules', status: 'in_progress' });
  await newChat('demo');
  await send('tools: fix the flaky test');
  await page.getByText('Edit retry.ts').click();
  await page.getByText('+const delay').waitFor();
  await at('ask', 'Run the tests?');
  const asking = page.url();
  await page.goto(`${network.url}#/`);
  await at('overview', 'Run the tests?');
  table.finish();
  await page.goto(asking);
  await press('Conversations');
  await at('conversations', t('Needs your answer'));
  await page.getByRole('searchbox').fill('retry');
  await at('search', 'no delay');
  await page.getByRole('link', { name: 'no delay' }).last().click();
  await at('found', 'back-off');
  await press('Conversations');
  await page.getByRole('searchbox').clear();
  await press('Settings', 'link');
  await at('settings', t('This device'));
  await press('Add a device');
  await page.getByText('#pair=').scrollIntoViewIfNeeded();
  await at('add-device', '--host');
  await press('Add a device');
  const invitation = {
    code: '3f2a9c1e7b644d0a9c55',
    expires_in: 600,
    addresses: ['http://192.168.1.20:8787/'],
  };
  network.inject(
    { kind: 'status', status: 200, body: invitation },
    { on: /pairing-codes/, times: 1 },
  );
  await press('Add a device');
  await page.getByRole('img', { name: t('QR code') }).scrollIntoViewIfNeeded();
  await at('qr-code', '192.168.1.20');
  await page.getByRole('main').getByRole('link', { name: '127.0.0.1' }).click();
  await press('Test the connection');
  await at('server', t('The server answers, and accepts your sign-in.'));
  await press('Sign out');
  await at('sign-out', t('Cancel'));
  await press('Cancel');
  await page.goto(`${network.url}#/diagnostics`);
  await at('diagnostics', 'platform');
  await newChat('demo');
  await send('team');
  await page.getByRole('main').getByText('Fact checker').waitFor();
  await at('sub-agents', t('Stop sub-agents'));
  await press('Stop sub-agents');
  await tourOfChanges(guide, agent, project);
  await tourOfAgents(guide, agent, network);
  await tourOfDevices(guide, gateway, network);
}
