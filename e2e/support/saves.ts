import { expect, type JSHandle, type Page } from '@playwright/test';
import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

/**
 * Catches the app in the middle of saving its database. The first save that holds `text` is begun
 * and never committed, so whatever happens to the page next happens during that save.
 * The returned function waits until it has begun.
 */
export async function holdSave(page: Page, text: string): Promise<() => Promise<void>> {
  await page.evaluate(holdPut, text);
  return async () => void (await page.waitForFunction(() => 'saveHeld' in window));
}

/** Runs in the page, and sets `window.saveHeld` once it has caught a save. */
export function holdPut(text: string): void {
  const put = IDBObjectStore.prototype.put;
  IDBObjectStore.prototype.put = function (value, key) {
    if (value instanceof Uint8Array && new TextDecoder().decode(value).includes(text)) {
      // A transaction stays open for as long as it has a request outstanding.
      const prolong = () => (this.count().onsuccess = prolong);
      prolong();
      Object.assign(window, { saveHeld: true });
    }
    return put.call(this, value, key);
  };
}

/** Waits until the database that the browser has on disk holds `text`. */
export async function expectStored(page: Page, text: string): Promise<void> {
  await expect.poll(async () => (await readStored(page)).includes(text)).toBe(true);
}

/** The database file that the browser has on disk, put together from its pages. */
export async function readStored(page: Page): Promise<Buffer> {
  return Buffer.from(await onStored(page), 'base64');
}

/** Puts another file in its place, for the next page load. A running app can save nothing after this. */
export async function replaceStored(page: Page, file: Buffer): Promise<void> {
  // A large file would not fit in one message to the browser.
  const pieces = await page.evaluateHandle((): string[] => []);
  const base64 = file.toString('base64');
  for (let at = 0; at < base64.length; at += 1e7)
    await pieces.evaluate((all, piece) => all.push(piece), base64.slice(at, at + 1e7));
  await onStored(page, pieces);
}

function onStored(page: Page, replacement?: JSHandle<string[]>): Promise<string> {
  return page.evaluate(async (replacement) => {
    const PAGE = 4096;
    const result = <T>(request: IDBRequest<T>) =>
      new Promise<T>((resolve) => (request.onsuccess = () => resolve(request.result)));
    const opening = indexedDB.open('holdfast-database');
    opening.onupgradeneeded = () => opening.result.createObjectStore('pages');
    const database = await result(opening);
    const pages = database.transaction('pages', 'readwrite').objectStore('pages');
    database.close();
    const { size = 0, revision = 0 } = (await result(pages.get('head'))) ?? {};
    if (replacement) {
      const file: Uint8Array = (Uint8Array as any).fromBase64(replacement.join(''));
      pages.clear();
      for (let at = 0; at < file.length; at += PAGE) {
        const bytes = new Uint8Array(PAGE);
        bytes.set(file.subarray(at, at + PAGE));
        pages.put(bytes, at / PAGE);
      }
      pages.put({ size: file.length, revision: revision + 1 }, 'head');
      await new Promise((resolve) => (pages.transaction.oncomplete = resolve));
      return '';
    }
    const all = IDBKeyRange.bound(0, Infinity);
    const [numbers, stored] = await Promise.all([
      result(pages.getAllKeys(all)),
      result(pages.getAll(all)),
    ]);
    const file = new Uint8Array(Math.ceil(size / PAGE) * PAGE);
    stored.forEach((bytes, at) => file.set(bytes, Number(numbers[at]) * PAGE));
    return (file.subarray(0, size) as any).toBase64();
  }, replacement);
}

/** Runs SQL on the stored database, for the next page load. */
export async function editStored(page: Page, statement: string): Promise<void> {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'holdfast-app-'));
  const file = join(folder.path, 'app.db');
  writeFileSync(file, await readStored(page));
  {
    using stored = new DatabaseSync(file);
    stored.exec(statement);
  }
  await replaceStored(page, readFileSync(file));
}

/** Leaves the browser's storage as the first release did: this file whole, and no pages. */
export async function leaveOldCopy(page: Page, file: Buffer): Promise<void> {
  await page.evaluate(async (base64) => {
    await new Promise((done) => (indexedDB.deleteDatabase('holdfast-database').onsuccess = done));
    const opening = indexedDB.open('jeepSqliteStore', 2);
    opening.onupgradeneeded = () =>
      opening.result
        .createObjectStore('databases')
        .put((Uint8Array as any).fromBase64(base64), 'holdfastSQLite.db');
    await new Promise((done, failed) => {
      opening.onsuccess = done;
      opening.onerror = () => failed(opening.error);
    });
    opening.result.close();
  }, file.toString('base64'));
}

/** Adds messages to the one conversation in a database file, which has two, up to this length. */
export function lengthen(file: string, length: number, textOf: (at: number) => string): void {
  using db = new DatabaseSync(file);
  const add = db.prepare(
    `INSERT INTO messages (conversation_id, id, ordinal, role, created_at, attachments, text, parts)
    SELECT id, ?1, ?1, ?2, 0, '[]', ?3, '[]' FROM conversations`,
  );
  db.exec('BEGIN');
  for (let at = 2; at < length; at++) add.run(at, at % 2 ? 'assistant' : 'user', textOf(at));
  db.exec('COMMIT');
}
