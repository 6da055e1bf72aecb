import { TestBed } from '@angular/core/testing';
import { FakeServer } from '../../testing/fake-server';
import { Pipeline } from '../../testing/pipeline';
import { StoredFile } from '../../testing/stored-file';
import { Startup } from '../lifecycle/startup';
import { ConversationControls } from '../tasks/view/conversation-controls';
import { ConversationRepository } from './conversation-repository';
import { Database, sql } from './database';
import { DraftRepository } from './draft-repository';
import { MessageRepository } from './message-repository';

describe('the database', () => {
  let app: Pipeline;
  let stored: StoredFile;

  async function open(fixture: string) {
    await app.kill();
    await stored.leaveOldCopy(await StoredFile.fixture(fixture));
    await app.boot(false);
  }

  beforeEach(async () => {
    new FakeServer();
    app = new Pipeline();
    stored = new StoredFile(app.name);
    await app.boot(false);
  });
  afterEach(() => app.kill());

  it('gives back exactly the text that it was given', async () => {
    const texts = ['a\0b', '\ufeffBOM', '\ud800 🌍 \uffff0041', `'; DROP TABLE messages; --\r\n?`];
    for (const text of texts) await app.send(text);
    await app.boot(false);
    expect(await app.texts()).toEqual(texts);
  });

  it('finds words in any case, Chinese inside a sentence, and wildcards as themselves', async () => {
    const texts = ['Été in PARIS', '请修复登录页面', 'a*b [x] 100%'];
    for (const text of texts) await app.send(text);
    const find = async (query: string) =>
      (await TestBed.inject(MessageRepository).candidates(query, 0, 100)).map(({ text }) =>
        texts.indexOf(text),
      );
    expect(await Promise.all([' paris éTÉ ', '登录', '*', '[x]', '%', '?', ''].map(find))).toEqual([
      [0],
      [1],
      [2],
      [2],
      [2],
      [],
      [],
    ]);
  });

  it('starts, and finds the attachments in use, without reading the messages', async () => {
    await app.send('Hello');
    const add = (id: string, attachments: string, parts: string) =>
      `INSERT INTO messages (conversation_id, id, ordinal, role, created_at, attachments, text, parts)
      SELECT 'other', ${id}, 0, 'user', 0, '${attachments}', printf('%.3000c', 'x'), '${parts}'`;
    await TestBed.inject(Database).write([
      sql(add(`'a'`, '[{"id":"file"}]', '[]')),
      sql(add(`'b'`, '[]', '[{"images":[{"id":"picture"}]}]')),
      sql(`${add('key', '[]', '[]')} FROM json_each(?)`, JSON.stringify(Array(2000).fill(0))),
    ]);
    const loads = spyOn(IDBObjectStore.prototype, 'getAll').and.callThrough();
    await app.boot(false);
    expect(await TestBed.inject(MessageRepository).attachmentIds()).toEqual(['file', 'picture']);
    const loaded = loads.calls.all().flatMap(({ returnValue }) => returnValue.result);
    expect(loaded.length).toBeLessThan(200);
  });

  it('takes back a write whose last statement failed', async () => {
    await app.send('Saved');
    await expectAsync(
      TestBed.inject(Database).write([sql('DELETE FROM messages'), sql('No SQL')]),
    ).toBeRejected();
    expect(await app.texts()).toEqual(['Saved']);
  });

  it('reports one that is newer or damaged, and leaves it untouched', async () => {
    await TestBed.inject(Database).write([sql('PRAGMA user_version = 99')]);
    const newer = await stored.read();
    const current = await StoredFile.fixture('app-v2.db');
    for (const [bytes, reason] of [
      [newer, 'newer'],
      [current.slice().fill(7, 4096), 'damaged'],
      [current.slice().fill(7, 0, 9), 'damaged'],
      [current.slice(0, 8192), 'damaged'],
    ] as const) {
      await stored.replace(bytes);
      await expectAsync(app.boot()).toBeRejectedWith(jasmine.objectContaining({ reason }));
      expect(indexedDB.cmp(await stored.read(), bytes)).toBe(0);

      await stored.leaveOldCopy(bytes);
      await expectAsync(app.boot()).toBeRejectedWith(jasmine.objectContaining({ reason }));
      expect(indexedDB.cmp(await stored.oldCopy(), bytes)).toBe(0);
      expect(await stored.read()).toHaveSize(0);
    }
  });

  it('stops writing when it meets a damaged page, and refuses the file from then on', async () => {
    await app.send('Hello');
    const [{ rootpage }] = await app.rows(`SELECT * FROM sqlite_schema WHERE name = 'tool_bodies'`);
    await app.kill();
    await stored.replace((await stored.read()).fill(7, (rootpage - 1) * 4096, rootpage * 4096));
    await app.boot(false);

    const refusal = jasmine.objectContaining({ reason: 'damaged' });
    await expectAsync(app.rows('SELECT * FROM tool_bodies')).toBeRejectedWith(refusal);
    const bytes = await stored.read();
    expect(TestBed.inject(Startup).state()).toBe('damaged');
    await expectAsync(app.send('More')).toBeRejected();
    await expectAsync(app.boot(false)).toBeRejectedWith(refusal);
    expect(indexedDB.cmp(await stored.read(), bytes)).toBe(0);
  });

  it('keeps the drafts of version 1, and erases what its deletions left behind', async () => {
    await open('app-v1-browser.db');
    const drafts = TestBed.inject(DraftRepository);
    const [kept, deleted] = [...TestBed.inject(ConversationRepository).all().values()].reverse();
    const [[newChat, serverId]] = drafts.newChats();
    expect([serverId, (await drafts.get(newChat))?.text]).toEqual([
      kept.serverId,
      'A new chat’s draft',
    ]);
    expect((await drafts.get(kept.id))?.text).toBe('A follow-up draft');
    const [{ outcome, parts }] = await TestBed.inject(MessageRepository).from(kept.id);
    expect([outcome?.kind, parts[0].kind]).toEqual(['stopped', 'ask']);

    expect(await app.rows('SELECT session_id FROM sessions')).toHaveSize(1);
    await TestBed.inject(ConversationControls).erase(deleted);
    expect(await app.rows('SELECT session_id FROM sessions')).toEqual([]);
    expect(await app.texts()).toEqual(['Stopped in version 1']);
  });

  for (const version of [1, 2, 3])
    it(`opens version ${version}`, async () => {
      await open(`app-v${version}.db`);
      const [{ id, title }] = TestBed.inject(ConversationRepository).all().values();
      expect(title).toBe(`Stored in version ${version}`);
      expect((await TestBed.inject(MessageRepository).from(id)).map(({ text }) => text)).toEqual([
        title,
        'Whole: 你好',
        'Still pending',
      ]);
      expect(
        Object.values((await app.host.getState()).accounts).flatMap(({ requests }) =>
          Object.values(requests),
        ),
      ).toEqual([{ kind: 'offline' }]);
    });
});
