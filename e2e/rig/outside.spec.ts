import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { listen } from '../support/loopback.ts';
import { expect, test } from './fixtures.ts';

test('fetches a plain-HTTP picture through the host, shares a file, and follows the theme', async ({
  phone,
  agent,
}) => {
  const asked: object[] = [];
  await using pictures = await listen(
    createServer(({ url, headers }, response) => {
      asked.push({ url, token: headers.authorization, by: headers['user-agent']?.split('/')[0] });
      response.end(readFileSync('public/icon-192.png'));
    }),
  );
  const { app } = phone;
  const reply = `![Near](${pictures.url}a.png?v=1) ![Far](http://example.invalid/b.png)`;
  (await app.begin(agent, 'Draw', 'Here: ')).finish(reply, '\n\n', 'long '.repeat(40_000));
  await expect(app.arriving).toHaveCount(0);
  await app.button(/: Near$/).click();
  await expect(app.page.getByAltText('Near')).toHaveJSProperty('naturalWidth', 192);
  expect(asked).toEqual([{ url: '/a.png?v=1', token: undefined, by: 'okhttp' }]);
  await app.button(/: Far$/).click();
  await expect(app.page.locator('ion-toast')).toContainText('HTTP');

  await app.act('Export as Markdown');
  await expect.poll(() => phone.host.offers).toMatchObject([{ name: 'Draw.md', toShare: true }]);
  expect(readFileSync(phone.host.offers[0].path, 'utf8')).toContain('long '.repeat(39_999));

  await app.page.emulateMedia({ colorScheme: 'dark' });
  await expect.poll(() => phone.plugins.barStyles).toEqual(['DEFAULT']);
});
