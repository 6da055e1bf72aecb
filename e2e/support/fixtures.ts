import { test as base, expect, type Page } from '@playwright/test';
import { serveAcp } from './acp-server.ts';
import { App } from './app.ts';
import { serveChatCompletions } from './chat-completions-server.ts';
import { FaultyProxy, type ProxyOptions } from './faulty-proxy.ts';
import { GatewayProcess } from './gateway-process.ts';
import { TestAgent } from './test-agent.ts';

interface Options {
  /** How the gateway reaches the test agent. Tools, asks and files need `acp`. */
  agentKind: 'chat-completions' | 'acp';
  proxyOptions: ProxyOptions;
}

interface Fixtures {
  agent: TestAgent;
  /** The flags that give the gateway its agent. Override them to serve another. */
  agentFlags: string[];
  gateway: GatewayProcess;
  /** Stands between the app and the gateway. Playwright has taken the name `proxy`. */
  network: FaultyProxy;
  /** A page with a clock that `App.hurry` can drive, not yet opened. An uncaught error fails the test. */
  visitor: App;
  /** The same page, paired with the gateway through the proxy, in a new chat. */
  app: App;
  /** A second device: a browser of its own, not yet opened. */
  other: App;
  /** That device, paired as the same user. It reaches the gateway directly. */
  desk: App;
}

async function watch(page: Page, use: (app: App) => Promise<void>): Promise<void> {
  const errors: Error[] = [];
  page.context().on('weberror', (thrown) => errors.push(thrown.error()));
  await page.clock.install();
  await use(new App(page));
  expect(errors).toEqual([]);
}

/** Playwright's `test`, with the whole chain: app, faulty proxy, gateway, test agent. */
export const test = base.extend<Options & Fixtures>({
  agentKind: ['chat-completions', { option: true }],
  proxyOptions: [{}, { option: true }],

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  agent: ({}, use) => use(new TestAgent()),

  async agentFlags({ agent, agentKind }, use) {
    if (agentKind === 'acp') {
      const server = await serveAcp(agent);
      await use(['--acp', server.command]);
      await server.close();
    } else {
      const server = await serveChatCompletions(agent);
      await use(['--openai', `${server.url}v1`, '--model', 'test']);
      await server.close();
    }
  },

  async gateway({ agentFlags }, use, info) {
    const gateway = await GatewayProcess.start(agentFlags);
    await use(gateway);
    await gateway.close();
    if (info.status !== info.expectedStatus) await info.attach('gateway', { body: gateway.output });
  },

  async network({ gateway, proxyOptions }, use, info) {
    const proxy = await FaultyProxy.start(() => gateway.url, proxyOptions);
    await use(proxy);
    await proxy.close();
    if (info.status !== info.expectedStatus) await info.attach('proxy', { body: proxy.describe() });
  },

  visitor: ({ page }, use) => watch(page, use),

  async other({ browser }, use) {
    const context = await browser.newContext();
    await watch(await context.newPage(), use);
    await context.close();
  },

  async desk({ other, gateway }, use) {
    await other.pair(gateway.url, await gateway.newCode());
    await use(other);
  },

  async app({ visitor, gateway, network }, use) {
    await visitor.pair(network.url, gateway.code);
    await use(visitor);
  },
});

export { expect };
