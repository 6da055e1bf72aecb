import { Subscriber } from '../../gateway/testing/push-service.ts';
import { App } from '../support/app.ts';
import { launchOptions } from '../support/chromium.ts';
import { test as base, expect } from '../support/fixtures.ts';
import { setHidden } from '../support/freeze.ts';
import { GatewayProcess } from '../support/gateway-process.ts';
import { startNtfy } from '../support/ntfy.ts';
import {
  deliverPush,
  shownNotifications,
  subscribeAt,
  tapNotification,
} from '../support/push-browser.ts';

/** `pushes` waits until ntfy holds that many for this browser, and returns them decrypted. */
const test = base.extend<{
  ntfy: Awaited<ReturnType<typeof startNtfy>>;
  pushes: (count: number) => Promise<string[]>;
}>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  async ntfy({}, use) {
    await using ntfy = await startNtfy();
    await use(ntfy);
  },
  async gateway({ agentFlags, ntfy }, use) {
    await using gateway = await GatewayProcess.start([...agentFlags, '--push-origin', ntfy.origin]);
    await use(gateway);
  },
  async pushes({ context, ntfy }, use) {
    const subscriber = new Subscriber();
    await subscribeAt(context, { endpoint: ntfy.endpoint('upBrowser'), keys: subscriber.keys });
    await use(async (count) => {
      await expect.poll(() => ntfy.bodies('upBrowser')).toHaveLength(count);
      return (await ntfy.bodies('upBrowser')).map((body) => subscriber.decrypt(body));
    });
  },
});

test.use({
  agentKind: 'acp',
  serviceWorkers: 'allow',
  launchOptions: { ...launchOptions, executablePath: process.env['WHOLE_CHROME_BIN'] },
});

const switchOf = ({ page }: App) => page.getByRole('switch', { name: 'Push notifications' });
const openSettings = ({ page }: App) => page.getByRole('link', { name: 'Settings' }).click();

test('with every tab closed, announces once what another device began, and a tap opens it', async ({
  pushes,
  app,
  agent,
  gateway,
  network,
  context,
}) => {
  const prompts = await app.page.evaluateHandle(() => {
    const asked = { count: 0 };
    const ask = Notification.requestPermission;
    Notification.requestPermission = () => (asked.count++, ask());
    return asked;
  });
  const run = await app.begin(agent, 'Watched', 'Half');
  await app.hurry(expect(app.button('Notify me')).toBeVisible());
  expect(await prompts.jsonValue()).toEqual({ count: 0 });
  await context.grantPermissions(['notifications']);
  await app.button('Notify me').click();
  await expect(app.button('Notify me')).toBeHidden();
  // This result is read on screen, so it is not pushed.
  run.finish();
  await app.expectSettled('Watched', 'Half');
  await expect.poll(() => network.log.some(({ body }) => body.includes('read_rev'))).toBe(true);
  const bystander = await context.newPage();
  await bystander.goto(`${network.url}icon.svg`);
  await app.page.close();

  const conversation_id = 'from (the) desk/1';
  await gateway.post('message', { request_id: 'r', text: 'Tidy <b>up</b>', conversation_id });
  const other = await agent.run('Tidy <b>up</b>');
  const answer = other.ask('Delete old logs');
  const [ask] = await pushes(1);
  await deliverPush(bystander, ask);
  await expect
    .poll(() => shownNotifications(bystander))
    .toEqual(['Waiting for your answer: Tidy <b>up</b> | Delete old logs']);
  const address = await tapNotification(context);

  await deliverPush(bystander, ask);
  await deliverPush(bystander, JSON.stringify({ type: 'test' }));
  await expect
    .poll(() => shownNotifications(bystander))
    .toEqual(['Holdfast | Push works on this device.']);

  const again = new App(await context.newPage());
  await again.page.goto(address!);
  await again.button('Allow').click();
  expect(await answer).toBe('allow');
});

test('Settings sends a test, a hidden tab and a push announce a result once, and off is off', async ({
  pushes,
  app,
  agent,
  network,
  context,
}) => {
  await context.grantPermissions(['notifications']);
  await openSettings(app);
  await switchOf(app).click();
  await app.button('Send a test').click();
  await expect(app.text('has taken the test')).toBeVisible();
  expect(await pushes(1)).toEqual(['{"type":"test"}']);

  await app.newChat();
  const run = await app.begin(agent, 'Build it', 'Built');
  await app.newChat();
  await setHidden(app.page, true);
  run.finish();
  const [, result] = await pushes(2);
  // The push has not reached the browser, so the tab stands in for it.
  const shown = () => shownNotifications(app.page);
  await app.hurry(expect.poll(shown).toEqual(['Finished: Build it | Built']), 3000);
  await expect(app.page).toHaveTitle('(1) Holdfast');
  expect(await tapNotification(context)).toBeUndefined();
  await deliverPush(app.page, result);
  await deliverPush(app.page, JSON.stringify({ type: 'test' }));
  await expect.poll(shown).toEqual([expect.stringContaining('Push works')]);
  await setHidden(app.page, false);
  await app.expectSettled('Build it', 'Built');
  await expect(app.page).toHaveTitle('Holdfast');

  await openSettings(app);
  await switchOf(app).click();
  await expect.poll(() => network.requests(/^DELETE \/push/)).toHaveLength(1);
  await app.page.reload();
  await expect(switchOf(app)).not.toBeChecked();

  // A sign-out that cannot reach the gateway ends the browser's subscription all the same.
  await switchOf(app).click();
  await expect(app.button('Send a test')).toBeVisible();
  network.down();
  await app.openServer();
  await app.button('Sign out').click();
  await app.page.getByRole('alertdialog').getByRole('button', { name: 'Sign out' }).click();
  await expect.poll(() => app.page.evaluate(() => localStorage.getItem('subscribed'))).toBeNull();
  expect(network.requests(/^DELETE \/push/)).toHaveLength(2);
});

test('with push off, a hidden tab notifies after five silent minutes, until the result is read', async ({
  context,
  visitor: app,
  agent,
  gateway,
}) => {
  await context.grantPermissions(['notifications']);
  await app.pair(gateway.url, gateway.code);
  const run = await app.begin(agent, 'Build it', 'Building');
  await setHidden(app.page, true);
  await app.page.clock.fastForward('05:00');
  run.finish(' is done');
  const shown = () => shownNotifications(app.page);
  await app.hurry(expect.poll(shown).toEqual(['Finished: Build it | Building is done']));
  await setHidden(app.page, false);
  await app.expectSettled('Build it', 'Building is done');
  await expect.poll(shown).toEqual([]);
});

test('says why push cannot work: no push service, no permission, and plain HTTP', async ({
  app,
  gateway,
  context,
}) => {
  await context.grantPermissions(['notifications']);
  await openSettings(app);
  await app.page.evaluate(() => {
    PushManager.prototype.subscribe = () => Promise.reject(new DOMException('', 'AbortError'));
  });
  await switchOf(app).click();
  await expect(app.text('could not subscribe')).toBeVisible();
  await expect(switchOf(app)).not.toBeChecked();

  await app.page.evaluate(() =>
    Object.defineProperty(Notification, 'permission', { value: 'denied' }),
  );
  await setHidden(app.page, true);
  await expect(app.text('blocked for this site')).toBeVisible();

  await app.pair(gateway.url.replace('127.0.0.1', 'gateway.lan'), await gateway.newCode());
  await openSettings(app);
  await expect(app.text('Push needs HTTPS')).toBeVisible();
  await expect(switchOf(app)).toBeDisabled();
});
