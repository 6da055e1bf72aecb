import type { App } from '../support/app.ts';
import { FaultyProxy } from '../support/faulty-proxy.ts';
import { expect, test as base } from '../support/fixtures.ts';
import { MaoServer } from '../support/mao-server.ts';

export const ADA = { username: 'ada', password: MaoServer.PASSWORD };

/** The browser, signed in to the stand-in for Mao through a faulty proxy. */
export const test = base.extend<{
  auth: 'query' | 'frame';
  mao: MaoServer;
  wire: FaultyProxy;
  user: App;
}>({
  auth: ['frame', { option: true }],
  async mao({ agent, auth }, use) {
    await using mao = await MaoServer.start(agent, auth);
    await use(mao);
  },
  async wire({ mao }, use) {
    await using wire = await FaultyProxy.start(() => mao.url);
    await use(wire);
  },
  async user({ visitor, gateway, wire }, use) {
    await visitor.enterAddress(gateway.url, `${wire.url}api/v1`);
    await visitor.signIn({ ...ADA, password: 'wrong' });
    await expect(visitor.text('Wrong user name or password')).toBeVisible();
    await visitor.signIn(ADA);
    await expect(visitor.composer).toBeEditable();
    await use(visitor);
  },
});
