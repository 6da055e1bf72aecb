import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { test } from 'node:test';
import { kindsOf, Project, repository, startIn } from '../../testing/repository.ts';
import { temporaryFolder } from '../../testing/start.ts';

const UNDOS = 'conversations/c/undos';

test('a preview changes nothing, and a file that has changed since is left alone', async (t) => {
  const project = repository(t, { a: 'a\n', b: 'b\n', gone: 'was here\n' });
  const { task, undo, client } = await startIn(t, project.path);
  const { id } = await task(() => {
    project.write({ a: 'agent a\n', b: 'agent b\n', fresh: 'new\n' });
    rmSync(project.at('gone'));
  });
  project.write({ b: 'mine\n' });
  const before = project.contents();
  const plan = {
    files: [
      { path: 'a', action: 'restore' },
      { path: 'fresh', action: 'delete' },
      { path: 'gone', action: 'recreate' },
    ],
    refused: [{ path: 'b', reason: 'changed' }],
  };
  assert.deepEqual(await client.json(`${UNDOS}/preview`, { task_id: id }), plan);
  assert.deepEqual(project.contents(), before);
  assert.partialDeepStrictEqual(await undo({ task_id: id }), plan);
  assert.deepEqual(
    ['a', 'b', 'gone'].map((name) => project.read(name)),
    ['a\n', 'mine\n', 'was here\n'],
  );
  assert.equal(existsSync(project.at('fresh')), false);
});

test('one file is undone by itself, the undo is undone, and the conversation’s changes follow', async (t) => {
  const project = repository(t, { a: 'a\n', b: 'b\n' });
  const { task, undo, client } = await startIn(t, project.path);
  const { id } = await task(() => project.write({ a: 'A\n', b: 'B\n' }));
  const whole = async () => kindsOf(await client.json('conversations/c/changes'));
  await undo({ task_id: id, path: 'b' }, 'first');
  assert.deepEqual(
    [project.read('a'), project.read('b'), await whole()],
    ['A\n', 'b\n', ['modified a']],
  );
  assert.equal((await undo({ undo_id: 'first' })).redo, true);
  assert.deepEqual([project.read('b'), await whole()], ['B\n', ['modified a', 'modified b']]);
  assert.equal((await client.json(UNDOS)).undos.length, 2);
  assert.ok((await client.row('c')).undo_rev);
});

test('an undo counts once: sent twice at once, after a redo, and after a restart', async (t) => {
  const project = repository(t, { a: 'one\n' });
  const first = await startIn(t, project.path);
  const { id } = await first.task(() => project.write({ a: 'two\n' }));
  const [done, twin] = await Promise.all([1, 2].map(() => first.undo({ task_id: id }, 'same')));
  assert.deepEqual([twin, project.read('a')], [done, 'one\n']);
  await first.undo({ undo_id: 'same' });
  await first.stop();

  const { undo, client } = await startIn(t, project.path, { data: first.data });
  assert.deepEqual([await undo({ task_id: id }, 'same'), project.read('a')], [done, 'two\n']);
  const other = { task_id: id, path: 'a', request_id: 'same' };
  assert.deepEqual(await client.refusal(UNDOS, other), [409, 'request_conflict']);
});

test('an undo that a crash cut short is finished at the next start', async (t) => {
  const project = repository(t, { a: 'a\n', b: 'b\n' });
  const first = await startIn(t, project.path);
  const { id } = await first.task(() => project.write({ a: 'A\n', b: 'B\n' }));
  await first.undo({ task_id: id });
  await first.stop();
  project.write({ b: 'B\n' });
  const store = readdirSync(first.data).find((name) => name.endsWith('.db'))!;
  {
    using db = new DatabaseSync(join(first.data, store));
    db.exec('UPDATE undos SET done = 0');
  }
  const { client } = await startIn(t, project.path, { data: first.data });
  assert.deepEqual([project.read('a'), project.read('b')], ['a\n', 'b\n']);
  assert.equal((await client.json(UNDOS)).undos[0].files.length, 2);
});

test('the agent hears of an undo once, with the next message that is not a command', async (t) => {
  const project = repository(t, { a: 'one\n' });
  const { task, undo, agent, client } = await startIn(t, project.path);
  await undo({ task_id: (await task(() => project.write({ a: 'two\n' }))).id });
  for (const text of ['/compact', 'Next', 'Last']) await task(() => undefined, { text });
  const [command, next, last] = agent.runs.slice(1).map(({ text }) => text);
  assert.deepEqual([command, last], ['/compact', 'Last']);
  assert.match(next, /^Next\n\n\[The user undid your earlier changes to "a" \(restored\)/);
  assert.equal((await client.tasks('c')).at(-2).text, 'Next');
});

test('an undo is refused while a task runs in the folder, and for another user', async (t) => {
  const project = repository(t, { a: 'one\n' });
  const { task, send, runOf, client, paired } = await startIn(t, project.path);
  const { id } = await task(() => project.write({ a: 'two\n' }));
  const body = { task_id: id, request_id: 'r' };
  assert.equal((await paired('guest').refusal(UNDOS, body))[0], 404);
  assert.equal((await paired('guest').refusal(`tasks/${id}/changes`))[0], 404);
  await send('Busy', { conversation_id: 'other' });
  await runOf('Busy');
  assert.deepEqual(await client.refusal(UNDOS, body), [409, 'folder_busy']);
  assert.equal(project.read('a'), 'two\n');
});

test('an undo never writes through a folder that has become a link', async (t) => {
  const project = repository(t, { 'src/a': 'one\n' });
  const outside = new Project(temporaryFolder(t));
  const { task, undo } = await startIn(t, project.path);
  const { id } = await task(() => project.write({ 'src/a': 'two\n' }));
  mkdirSync(outside.at('src'));
  outside.write({ 'src/a': 'two\n' });
  rmSync(project.at('src'), { recursive: true });
  symlinkSync(outside.at('src'), project.at('src'));
  assert.deepEqual((await undo({ task_id: id })).refused, [{ path: 'src/a', reason: 'changed' }]);
  assert.equal(outside.read('src/a'), 'two\n');
});
