import assert from 'node:assert/strict';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import { compressFolder } from '../../scripts/lib/compress.ts';
import { start, temporaryFolder } from '../testing/start.ts';

const CONTENT = 'The same words again. '.repeat(100);
const HASHED = ['main-OXSECBTE.js', 'chunk-DBuq9q-W.js', 'media/sqlite3-BCMC65Z4.wasm'];
const FONT = 'media/sans-latin-VYC4K7BH.woff2';

async function serve(t: TestContext) {
  const web = temporaryFolder(t);
  mkdirSync(join(web, 'media'));
  for (const file of [...HASHED, FONT, 'index.html', 'icon-maskable.svg'])
    writeFileSync(join(web, file), CONTENT);
  compressFolder(web);
  const { url } = await start(t, { web });
  // With no cache header of ours, `fetch` would add `no-cache` to a conditional request.
  const get = (path: string, headers = {}) =>
    fetch(url + path, { headers: { 'cache-control': 'max-age=0', ...headers } });
  return { web, get };
}

test('serves each file in the best encoding that the browser takes', async (t) => {
  const { web, get } = await serve(t);
  const encodings = { 'gzip, deflate, br, zstd': 'br', 'gzip, deflate': 'gzip', identity: null };
  for (const [accepted, encoding] of Object.entries(encodings)) {
    for (const [path, type] of [
      ['', /^text\/html/],
      [HASHED[0], /javascript/],
      [HASHED[2], /^application\/wasm$/],
    ] as const) {
      const response = await get(path, { 'accept-encoding': accepted });
      assert.equal(response.headers.get('content-encoding'), encoding);
      assert.match(response.headers.get('content-type')!, type);
      assert.match(response.headers.get('vary')!, /accept-encoding/);
      assert.equal(await response.text(), CONTENT);
    }
  }
  assert.equal(existsSync(join(web, `${FONT}.br`)), false);
  assert.equal(await (await get(FONT, { 'accept-encoding': 'br, gzip' })).text(), CONTENT);
});

test('lets a browser keep hashed files, and makes it ask about the rest', async (t) => {
  const { get } = await serve(t);
  for (const path of [...HASHED, FONT])
    assert.match((await get(path)).headers.get('cache-control')!, /max-age=31536000, immutable/);
  for (const path of ['', 'index.html', 'icon-maskable.svg']) {
    const { headers } = await get(path);
    assert.equal(headers.get('cache-control'), 'no-cache');
    assert.equal((await get(path, { 'if-none-match': headers.get('etag') })).status, 304);
  }
  const gone = await get('chunk-AAAAAAAA.js');
  assert.deepEqual([gone.status, gone.headers.get('cache-control')], [404, null]);
});
