import { test as base, expect, type Browser } from '@playwright/test';
import { cp, writeFile } from 'node:fs/promises';
import type { PresetId } from '../../gateway/agents/presets.ts';
import { FaultyProxy } from '../support/faulty-proxy.ts';
import { GatewayProcess } from '../support/gateway-process.ts';
import { Chat } from './chat.ts';
import type { ScriptedModel } from './model/scripted-model.ts';
import type { Toolbox } from './model/steps.ts';
import { PROFILES, type Profile } from './profiles.ts';
import { openSandbox, type Sandbox } from './sandbox.ts';
import * as toolboxes from './toolboxes.ts';

export interface Options {
  agentId: PresetId;
}

/** The whole chain, from the app in a new chat to the agent's model. */
interface Chain extends AsyncDisposable {
  readonly box: Sandbox;
  readonly gateway: GatewayProcess;
  readonly chat: Chat;
  /** What the page has thrown. */
  readonly errors: Error[];
}

export async function openChain(browser: Browser, id: PresetId, loggedIn = true): Promise<Chain> {
  await using stack = new AsyncDisposableStack();
  const box = stack.use(await openSandbox(id, { loggedIn }));
  const gateway = stack.use(
    await GatewayProcess.start(['--agent', id], { cwd: box.folder, env: box.env }),
  );
  // The proxy keeps the app's address the same when the gateway restarts on another port.
  const proxy = stack.adopt(await FaultyProxy.start(() => gateway.url), (each) => each.close());
  const context = stack.use(await browser.newContext({ locale: 'en-US' }));
  const errors: Error[] = [];
  context.on('weberror', (thrown) => errors.push(thrown.error()));
  const chat = new Chat(await context.newPage());
  await chat.pair(proxy.url, gateway.code);
  const open = stack.move();
  return { box, gateway, chat, errors, [Symbol.asyncDispose]: () => open.disposeAsync() };
}

interface Fixtures extends Pick<Chain, 'box' | 'gateway' | 'chat'> {
  model: ScriptedModel;
  profile: Profile;
  toolbox: Toolbox;
}

/**
 * An agent's tests share one chain, and each leaves it idle and with its first settings. After a
 * failure Playwright starts a new worker, so the next test gets a new chain.
 */
export const test = base.extend<Fixtures, Options & { chain: Chain }>({
  agentId: ['claude', { option: true, scope: 'worker' }],

  chain: [
    async ({ browser, agentId }, use) => {
      await using chain = await openChain(browser, agentId);
      await use(chain);
    },
    { scope: 'worker' },
  ],

  box: ({ chain }, use) => use(chain.box),
  gateway: ({ chain }, use) => use(chain.gateway),
  model: ({ chain }, use) => use(chain.box.model),
  profile: ({ agentId }, use) => use(PROFILES[agentId]),
  toolbox: ({ agentId }, use) => use(toolboxes[agentId]),

  async chat({ chain: { chat, box, gateway, errors } }, use, info) {
    await use(chat);
    if (info.status !== info.expectedStatus) {
      await writeFile(info.outputPath('gateway.log'), gateway.output);
      await writeFile(
        info.outputPath('screen.yaml'),
        await chat.page.locator('body').ariaSnapshot(),
      );
      await cp(box.env['HOME'], info.outputPath('home'), { recursive: true }).catch(
        () => undefined,
      );
      await chat.page.screenshot({ path: info.outputPath('screen.png') });
    }
    expect(errors).toEqual([]);
  },
});

export { expect };
