import { StoredFile } from '../../../testing/stored-file';
import type { Sqlite } from '../sqlite';
import { loadWebSqlite } from './web-sqlite';

describe('the browser’s SQLite', () => {
  let name: string;
  let stored: StoredFile;
  let db: Sqlite;

  /** Starts as a fresh page does, with no page in memory. */
  async function reopen() {
    db = await loadWebSqlite();
    await db.open(name);
  }
  const rows = (statement: string) => db.query({ statement, values: [] });
  const one = async (statement: string) => Object.values((await rows(statement))[0])[0];
  const write = (...set: string[]) =>
    db.transact(set.map((statement) => ({ statement, values: [] })));
  const fill = (count: number) =>
    write(
      'CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT)',
      `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})
      INSERT INTO notes SELECT i, printf('%.1000c', 'x') FROM n`,
    );

  /** Runs `fault` after the nth put from now. The result sets a new n. */
  function atPut(n: number, fault: (store: IDBObjectStore) => void) {
    const put = IDBObjectStore.prototype.put;
    const spy = spyOn(IDBObjectStore.prototype, 'put');
    const arm = (left: number) =>
      spy.and.callFake(function (this: IDBObjectStore, ...args) {
        const request = put.apply(this, args);
        if (--left === 0) fault(this);
        return request;
      });
    arm(n);
    return arm;
  }
  const abortSoon = ({ transaction }: IDBObjectStore) => queueMicrotask(() => transaction.abort());
  const throwFull = () => {
    throw new DOMException('Full', 'QuotaExceededError');
  };

  beforeEach(async () => {
    name = `spec-${crypto.randomUUID()}`;
    stored = new StoredFile(name);
    await reopen();
  });

  it('reads and writes a few pages of a large file, and scans it in a few loads', async () => {
    await fill(8000);
    await reopen();
    const loads = spyOn(IDBObjectStore.prototype, 'getAll').and.callThrough();
    const puts = spyOn(IDBObjectStore.prototype, 'put').and.callThrough();
    await write(`INSERT INTO notes (text) VALUES ('new')`);
    const loaded = loads.calls.all().flatMap(({ returnValue }) => returnValue.result);
    expect(loaded.length).toBeLessThan(100);
    expect(puts.calls.count()).toBeLessThan(6);

    const rounds = spyOn(IDBDatabase.prototype, 'transaction').and.callThrough();
    expect(await one('SELECT sum(length(text)) FROM notes')).toBe(8_000_003);
    expect(rounds.calls.count()).toBeLessThan(20);
  });

  it('scans a small table without loading the large one that it lies among', async () => {
    const pair = [
      `INSERT INTO small VALUES (zeroblob(3000))`,
      `INSERT INTO large VALUES (zeroblob(99000))`,
    ];
    await write('CREATE TABLE small (a)', 'CREATE TABLE large (a)', ...Array(80).fill(pair).flat());
    await reopen();
    const loads = spyOn(IDBObjectStore.prototype, 'getAll').and.callThrough();
    expect(await one('SELECT sum(length(a)) FROM small')).toBe(80 * 3000);
    expect(loads.calls.all().flatMap(({ returnValue }) => returnValue.result).length).toBeLessThan(
      200,
    );
  });

  it('applies a write once, however often missing pages make it start again', async () => {
    await fill(3000);
    await reopen();
    await write(`INSERT INTO notes (text) VALUES ('')`, `UPDATE notes SET text = text || 'y'`);
    await reopen();
    expect(await one('SELECT sum(length(text)) FROM notes')).toBe(3000 * 1001 + 1);
    expect(await one('PRAGMA integrity_check')).toBe('ok');
  });

  for (const [failure, fault] of Object.entries({ 'at once': throwFull, later: abortSoon }))
    it(`keeps nothing of a save that fails ${failure}, and carries on`, async () => {
      await fill(100);
      const before = await stored.read();
      atPut(3, fault);
      await expectAsync(write('DELETE FROM notes')).toBeRejected();
      expect(indexedDB.cmp(await stored.read(), before)).toBe(0);
      expect(await one('SELECT count(*) FROM notes')).toBe(100);

      await write('DELETE FROM notes WHERE id = 1');
      await reopen();
      expect(await one('SELECT count(*) FROM notes')).toBe(99);
      expect(await one('PRAGMA integrity_check')).toBe('ok');
    });

  it('overwrites deleted text', async () => {
    await fill(100);
    await reopen();
    await write('DELETE FROM notes');
    expect(new TextDecoder().decode(await stored.read())).not.toContain('xxxx');
  });

  it('refuses to write over what another page has stored', async () => {
    await fill(1);
    const stale = db;
    await reopen();
    await write(`UPDATE notes SET text = 'newer'`);
    await expectAsync(
      stale.transact([{ statement: 'DELETE FROM notes', values: [] }]),
    ).toBeRejectedWithError(/replaced/);
    await reopen();
    expect(await one('SELECT text FROM notes')).toBe('newer');
  });

  for (const fixture of ['app-v1-browser.db', 'app-v1-with-gateway.db', 'app-v2.db'])
    it(`takes over ${fixture} whole, at whichever step the page dies`, async () => {
      const dump = async () => {
        const tables = await rows(`SELECT name FROM sqlite_schema WHERE type = 'table'`);
        const all = [];
        for (const { name } of tables) all.push(await rows(`SELECT * FROM ${name}`));
        return all;
      };
      const file = await StoredFile.fixture(fixture);
      await stored.leaveOldCopy(file);
      await reopen();
      const contents = await dump();
      expect(contents.flat().length).toBeGreaterThan(3);

      // A browser aborts the transactions of a page that dies.
      const arm = atPut(0, abortSoon);
      for (let put = 1; put <= Math.ceil(file.length / 4096) + 1; put++) {
        arm(put);
        await expectAsync(write('PRAGMA user_version = 7')).toBeRejected();
        expect(await stored.read()).toHaveSize(0);
        expect(indexedDB.cmp(await stored.oldCopy(), file)).toBe(0);
        await reopen();
      }

      const deleting = spyOn(indexedDB, 'deleteDatabase').and.throwError('Died');
      await expectAsync(write('PRAGMA user_version = 7')).toBeRejectedWithError('Died');
      deleting.and.callThrough();
      await reopen();
      expect(await one('PRAGMA user_version')).toBe(7);
      expect(await dump()).toEqual(contents);
      expect(await stored.oldCopy()).toBeUndefined();
    });
});
