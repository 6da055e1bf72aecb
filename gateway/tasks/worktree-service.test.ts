import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test, type TestContext } from 'node:test';
import { kindsOf, Project, repository, startIn } from '../testing/repository.ts';

const WORKTREE = 'conversations/c/worktree';
const DELETE = { method: 'DELETE' };

/** A conversation whose first task has edited a file in a worktree of its own. */
async function begin(t: TestContext) {
  const project = repository(t, { a: 'one\n' });
  project.write({ a: 'dirty\n' });
  const gateway = await startIn(t, project.path);
  const edit = (run: any) => new Project(run.conversation.folder).write({ a: 'two\n' });
  const changes = await gateway.task(edit, { worktree: true });
  const { path, branch } = (await gateway.client.row('c')).worktree;
  return { ...gateway, project, changes, branch, own: new Project(path) };
}

test('a conversation works in its worktree, and the user’s folder stays as it was', async (t) => {
  const { project, own, changes, client, branch } = await begin(t);
  assert.deepEqual(
    [kindsOf(changes), project.read('a'), own.read('a')],
    [['modified a'], 'dirty\n', 'two\n'],
  );
  assert.deepEqual(
    [project, own].map((each) => each.git('branch', '--show-current')),
    ['main\n', `${branch}\n`],
  );
  assert.equal(await (await client.fetch('conversations/c/file?path=a')).text(), 'two\n');
});

test('uncommitted work is discarded only when the user says so', async (t) => {
  const { project, own, client, task, agent } = await begin(t);
  assert.partialDeepStrictEqual(await client.json(WORKTREE), { uncommitted: 1, unmerged: 0 });
  assert.deepEqual(await client.refusal(WORKTREE, undefined, DELETE), [409, 'worktree_has_work']);
  assert.equal(own.read('a'), 'two\n');
  assert.equal((await client.call('DELETE', `${WORKTREE}?discard=true`)).removed, true);
  assert.deepEqual([existsSync(own.path), project.git('branch')], [false, '* main\n']);
  await task(() => undefined, { worktree: true });
  assert.equal(agent.runs.at(-1)!.conversation.folder, project.path);
});

test('commits stay on their branch when the worktree is removed', async (t) => {
  const { project, own, client, branch } = await begin(t);
  own.commit();
  assert.partialDeepStrictEqual(await client.call('DELETE', WORKTREE), {
    unmerged: 1,
    removed: true,
  });
  assert.equal(project.git('show', `${branch}:a`), 'two\n');
});

test('deleting a conversation removes its worktree only if that discards nothing', async (t) => {
  for (const committed of [false, true]) {
    const { own, client, worktrees } = await begin(t);
    if (committed) own.commit();
    await client.call('DELETE', 'conversations/c');
    await worktrees.removeOrphans();
    assert.equal(existsSync(own.path), !committed);
  }
});

test('a task whose worktree cannot be made fails, and never runs in the shared folder', async (t) => {
  const { send, agent } = await startIn(t, repository(t).path);
  for (const text of ['First', 'Second']) {
    const { data } = await (await send(text, { worktree: true })).until();
    assert.match(data.error, /Cannot make a worktree: .* with a commit/);
  }
  assert.deepEqual(agent.runs, []);
});
