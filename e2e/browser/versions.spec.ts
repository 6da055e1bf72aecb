import { createServer, request, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { App } from '../support/app.ts';
import { expect, test } from '../support/fixtures.ts';
import { listen } from '../support/loopback.ts';

test.use({ serviceWorkers: 'allow' });

const SCRIPT = /(main|chunk)-([\w-]{8})\.js/g;

/** Spells each script's hash backwards, which turns either version's names into the other's. */
const renamed = (text: string) =>
  text.replace(SCRIPT, (_, name, hash) => `${name}-${[...hash].reverse().join('')}.js`);

/** A front for the gateway. Once `upgraded`, it serves the app as another build, and not the first. */
async function front(target: string) {
  const state = { upgraded: false, page: undefined as ((to: ServerResponse) => void) | undefined };
  const server = createServer((incoming, outgoing) => {
    const path = incoming.url!;
    if (path === '/' && state.page) return state.page(outgoing);
    const rewrite = state.upgraded && /^\/([\w-]+\.js)?$/.test(path);
    const headers = rewrite ? {} : incoming.headers;
    const url = new URL(rewrite ? renamed(path) : path, target);
    const forwarded = request(url, { method: incoming.method, headers }, async (response) => {
      if (!rewrite) {
        outgoing.writeHead(response.statusCode!, response.headers).flushHeaders();
        return void response.pipe(outgoing);
      }
      const body = renamed(String(await buffer(response))).replace(/version:"\w+"/, 'version:"2"');
      const type = { 'content-type': response.headers['content-type'] };
      outgoing.writeHead(response.statusCode!, type).end(body);
    });
    incoming.pipe(forwarded).on('error', () => outgoing.destroy());
  });
  return Object.assign(state, await listen(server));
}

const versionOf = ({ page }: App) => page.locator('script[src^=main]').getAttribute('src');
const storedVersions = ({ page }: App) => page.evaluate(() => caches.keys());

test('a new version leaves an open tab whole, comes with the next load, and keeps the draft', async ({
  visitor: app,
  agent,
  gateway,
}) => {
  await using site = await front(gateway.url);
  await app.pair(site.url, gateway.code);
  await app.expectInstalled();
  const first = (await versionOf(app))!;
  const run = await app.begin(agent, 'Work', 'Half');

  site.upgraded = true;
  const changed = app.page.evaluate(
    () => new Promise((done) => (navigator.serviceWorker.oncontrollerchange = () => done(true))),
  );
  const second = new App(await app.page.context().newPage());
  await second.page.goto(site.url);
  await changed;
  await second.page.reload();
  await expect(second.button('Use it here')).toBeVisible();
  await second.page.close();
  await (await app.page.context().newCDPSession(app.page)).send('Network.clearBrowserCache');
  // The old tab has not loaded its highlighter yet, and the server no longer has it.
  run.finish('\n```js\nlet a;\n```');
  await expect(app.replies.locator('.hljs-keyword')).toHaveText('let');
  expect([await versionOf(app), (await storedVersions(app)).length]).toEqual([first, 2]);

  await Promise.all([
    app.page.waitForEvent('load'),
    app.composer.evaluate((box: HTMLTextAreaElement) => {
      box.value = 'Typed at the last moment';
      box.dispatchEvent(new Event('input'));
      location.reload();
    }),
  ]);
  await expect(app.composer).toHaveValue('Typed at the last moment');
  expect(await versionOf(app)).toBe(renamed(first));

  await app.sendButton.click();
  await expect(app.composer).toHaveValue('');
  await expect(async () => {
    await app.reload();
    expect(await storedVersions(app)).toEqual([`holdfast ${site.url} 2`]);
  }).toPass();
  await expect(app.composer).toBeEditable();
  await expect(app.composer).toHaveValue('');
});

test('starts from its copy when the server hangs, and lets a proxy’s login through', async ({
  visitor: app,
  gateway,
}) => {
  await using site = await front(gateway.url);
  await app.pair(site.url, gateway.code);
  await app.expectInstalled();
  site.page = () => undefined;
  await app.reload();
  site.page = (response) => response.writeHead(302, { location: '/login' }).end();
  await app.page.reload();
  await expect(app.page).toHaveURL(/\/login/);
});
