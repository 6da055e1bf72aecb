import { TestBed } from '@angular/core/testing';
import { CapacitorSQLite } from '@capacitor-community/sqlite';
import { FakeServer } from '../../testing/fake-server';
import { Pipeline } from '../../testing/pipeline';
import { ConversationControls } from '../tasks/view/conversation-controls';
import { ConversationRepository } from './conversation-repository';
import { Database, sql } from './database';
import { DraftRepository } from './draft-repository';
import { MessageRepository } from './message-repository';

describe('the database', () => {
  let app: Pipeline;
  const store = () => (document.querySelector('jeep-sqlite') as any).store;
  const key = () => `${app.name}SQLite.db`;

  /** A fresh page has no open connection, which would save over the file as it closed. */
  async function replace(file: Uint8Array) {
    await CapacitorSQLite.checkConnectionsConsistency({ dbNames: [], openModes: [] });
    await store().setItem(key(), file);
  }

  async function open(fixture: string) {
    await replace(new Uint8Array(await (await fetch(`formats/${fixture}`)).arrayBuffer()));
    await app.boot(false);
  }

  beforeEach(async () => {
    new FakeServer();
    app = new Pipeline();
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
      (await TestBed.inject(MessageRepository).search(query)).map(({ text }) =>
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

  it('takes back a write whose save failed, and one whose last statement did', async () => {
    spyOn(store(), 'setItem').and.rejectWith(new Error('Quota'));
    await expectAsync(app.send('Unsaved')).toBeRejected();
    store().setItem.and.callThrough();
    await app.send('Saved');
    await expectAsync(
      TestBed.inject(Database).write([sql('DELETE FROM messages'), sql('No SQL')]),
    ).toBeRejected();
    expect(await app.texts()).toEqual(['Saved']);
  });

  it('reports one that is newer or damaged, and leaves it untouched', async () => {
    await TestBed.inject(Database).write([sql('PRAGMA user_version = 99')]);
    const newer: Uint8Array = await store().getItem(key());
    for (const [bytes, reason] of [
      [newer, 'newer'],
      [newer.slice().fill(7, 4096), 'damaged'],
      [newer.slice().fill(7, 0, 9), 'damaged'],
    ] as const) {
      await replace(bytes);
      await expectAsync(app.boot()).toBeRejectedWith(jasmine.objectContaining({ reason }));
      expect(indexedDB.cmp(await store().getItem(key()), bytes)).toBe(0);
    }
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

  for (const version of [1, 2])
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
