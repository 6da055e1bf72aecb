import { expect, type Page } from '@playwright/test';
import { DatabaseSync } from 'node:sqlite';

/**
 * Catches the app in the middle of saving its database. The first save that holds `text` is begun
 * and never committed, so whatever happens to the page next happens during that save.
 * The returned function waits until it has begun.
 */
export async function holdSave(page: Page, text: string): Promise<() => Promise<void>> {
  const held = await page.evaluateHandle((text) => {
    const { promise, resolve } = Promise.withResolvers<undefined>();
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (value, key) {
      if (value instanceof Uint8Array && new TextDecoder().decode(value).includes(text)) {
        // A transaction stays open for as long as it has a request outstanding.
        const prolong = () => (this.count().onsuccess = prolong);
        prolong();
        resolve(undefined);
      }
      return put.call(this, value, key);
    };
    return { promise };
  }, text);
  return () => held.evaluate(({ promise }) => promise);
}

/** Waits until the database that the browser has on disk holds `text`. */
export async function expectStored(page: Page, text: string): Promise<void> {
  await expect.poll(async () => (await readStored(page)).includes(text)).toBe(true);
}

/** The database file that the browser has on disk. */
export async function readStored(page: Page): Promise<Buffer> {
  return Buffer.from(await onStored(page), 'base64');
}

/** Puts another file in its place, for the next page load. */
export async function replaceStored(page: Page, file: Buffer): Promise<void> {
  await onStored(page, file.toString('base64'));
}

function onStored(page: Page, replacement?: string): Promise<string> {
  return page.evaluate(async (replacement) => {
    const result = <T>(request: IDBRequest<T>) =>
      new Promise<T>((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open('jeepSqliteStore'));
    const files = database.transaction('databases', 'readwrite').objectStore('databases');
    if (replacement) files.put((Uint8Array as any).fromBase64(replacement), 'holdfastSQLite.db');
    const file = await result(files.get('holdfastSQLite.db'));
    database.close();
    return file.toBase64();
  }, replacement);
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
