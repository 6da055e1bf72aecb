import assert from 'node:assert/strict';
import { test } from 'node:test';
import { temporaryFolder } from '../testing/start.ts';
import { Database } from './database.ts';
import { Store } from './store.ts';

test('reads each log whole and in order, before and after its text is filed', (t) => {
  const folder = temporaryFolder(t);
  const open = () => {
    const db = new Database(folder);
    t.after(() => db.close());
    return new Store(db, folder);
  };
  const { db, events } = open();
  const tasks = [{ seq: 1 }, { seq: 2 }] as any[];
  const ids = Array.from({ length: 3000 }, (_, at) => at + 1);
  db.transaction(() => {
    for (const id of ids)
      for (const task of tasks)
        events.append(
          task,
          id,
          id === 100 ? { type: 'typing' } : { type: 'delta', text: `${task.seq} ${id}` },
        );
  });
  const { recent } = db.get<any>('SELECT count(*) AS recent FROM recent_text');
  assert.ok(recent > 0 && recent < 5000, `${recent}`);

  const reopened = open().events;
  for (const task of tasks) {
    assert.equal(reopened.lastId(task), 3000);
    assert.deepEqual(
      [...reopened.after(task, 100)].map(({ data }) => JSON.parse(data).text),
      ids.slice(100).map((id) => `${task.seq} ${id}`),
    );
  }
});
