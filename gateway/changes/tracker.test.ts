import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import { GATEWAY_LIMITS } from '../limits.ts';
import { until } from '../testing/client.ts';
import { kindsOf, linesOf, repository, startIn } from '../testing/repository.ts';

const numbered = (count: number, word: string) =>
  Array.from({ length: count }, (_, at) => `${word} ${at + 1}\n`).join('');

function limit(t: TestContext, limits: object): void {
  const before = { ...GATEWAY_LIMITS };
  Object.assign(GATEWAY_LIMITS, limits);
  t.after(() => Object.assign(GATEWAY_LIMITS, before));
}

test('a small change comes whole with the reply, and a large one in pages that join up', async (t) => {
  const project = repository(t, { a: numbered(100, 'line') });
  const { task, client } = await startIn(t, project.path);
  const small = await task(() =>
    project.write({ a: numbered(100, 'line').replace('line 50', 'half') }),
  );
  assert.deepEqual(small.events.at(-2).data, { summary: small.summary, files: small.files });
  assert.deepEqual((await client.tasks('c'))[0].events.at(-2).files, small.files);
  const context = await client.json(
    `tasks/${small.id}/changes/lines?path=a&side=new&from=49&count=2`,
  );
  assert.deepEqual(context, { lines: ['line 49', 'half'], total: 100 });

  const large = await task(() => project.write({ b: numbered(20_000, 'row') }));
  assert.deepEqual(large.events.at(-2).data, { summary: large.summary });
  let { hunks, next } = large.files[0].page;
  assert.ok(hunks[0].lines.length < 1000);
  while (next) {
    const page = await client.json(`tasks/${large.id}/changes/hunks?path=b&cursor=${next}`);
    assert.equal(page.hunks[0].new_start, hunks.flatMap(({ lines }: any) => lines).length + 1);
    [hunks, next] = [[...hunks, ...page.hunks], page.next];
  }
  assert.equal(`${linesOf({ page: { hunks } }).join('\n')}\n`, numbered(20_000, '+row'));
});

test('a conversation’s changes are the net of its tasks, without what the user did between', async (t) => {
  const project = repository(t, { a: 'one\n', b: 'b\n', mine: 'mine\n' });
  const { task, client } = await startIn(t, project.path);
  await task(() => project.write({ a: 'two\n', b: 'B\n' }));
  const { version } = await client.json('conversations/c/changes');
  project.write({ mine: 'edited\n' });
  await task(() => project.write({ a: 'three\n', b: 'b\n' }));
  const whole = await client.json('conversations/c/changes');
  assert.deepEqual([kindsOf(whole), linesOf(whole.files[0])], [['modified a'], ['-one', '+three']]);
  const stale = `conversations/c/changes/hunks?path=a&version=${version}`;
  assert.deepEqual(await client.refusal(stale), [409, 'changes_moved']);
});

test('a stopped task and an interrupted one have their changes, and can be undone', async (t) => {
  const project = repository(t, { a: 'a\n', b: 'b\n' });
  const first = await startIn(t, project.path);
  const stopped = await first.send('Stopped');
  await first.runOf('Stopped');
  project.write({ a: 'A\n' });
  await first.client.json(`tasks/${stopped.taskId}/cancel`, {});
  assert.equal((await stopped.until()).data.code, 'cancelled');
  assert.equal(stopped.events.at(-2)!.type, 'changes');
  assert.deepEqual(kindsOf(await first.client.json(`tasks/${stopped.taskId}/changes`)), [
    'modified a',
  ]);

  const { taskId } = await first.send('Cut short');
  await first.runOf('Cut short');
  project.write({ b: 'B\n' });
  await first.stop();
  const { client, undo } = await startIn(t, project.path, { data: first.data });
  assert.deepEqual(kindsOf(await client.json(`tasks/${taskId}/changes`)), ['modified b']);
  assert.equal((await client.events(taskId)).at(-2)!.data.summary.files, 1);
  await undo({ task_id: taskId });
  assert.deepEqual([project.read('a'), project.read('b')], ['A\n', 'b\n']);
});

test('a snapshot that is slow, too large or fails holds up no task, and is said to be missing', async (t) => {
  const project = repository(t, { a: 'a\n', b: 'b\n' });
  const { task } = await startIn(t, project.path);
  const missing = async () => {
    const { events, summary } = await task(() =>
      project.write({ a: crypto.randomUUID(), b: crypto.randomUUID() }),
    );
    assert.equal(events.at(-1).type, 'end');
    assert.equal(summary.state, 'missing');
    return summary.reason;
  };
  const { snapshotWaitMs } = GATEWAY_LIMITS;
  limit(t, { snapshotWaitMs: 0 });
  assert.equal(await missing(), 'slow');
  Object.assign(GATEWAY_LIMITS, { snapshotWaitMs, changedFiles: 1 });
  assert.equal(await missing(), 'too_large');
  project.write({ '.git/index': 'damaged' });
  assert.equal(await missing(), 'failed');
});

test('two conversations at work in one folder are told so, and a new one is warned', async (t) => {
  const project = repository(t, { a: 'a\n' });
  const { task, send, runOf, client } = await startIn(t, project.path);
  const workspace = { files: true, repository: true, can_worktree: true, in_use: false };
  assert.deepEqual(await client.json('agents/puppet/workspace'), workspace);
  assert.equal((await task(() => project.write({ a: 'alone\n' }))).summary.shared, undefined);
  await send('Other', { conversation_id: 'other' });
  await runOf('Other');
  assert.equal((await task(() => project.write({ a: 'together\n' }))).summary.shared, true);
  assert.deepEqual(await client.json('agents/puppet/workspace'), { ...workspace, in_use: true });
});

test('snapshots go with retention, with their conversation, and when they no longer fit', async (t) => {
  const project = repository(t, { a: 'one\n' });
  const { task, client, changes, data, store } = await startIn(t, project.path);
  const left = (name: string) =>
    existsSync(join(data, name))
      ? readdirSync(join(data, name), { recursive: true, withFileTypes: true }).filter((each) =>
          each.isFile(),
        )
      : [];
  const stateOf = async (id: string) => (await client.json(`tasks/${id}/changes`)).summary;
  const expired = { state: 'missing', reason: 'expired' };

  const oldest = await task(() => project.write({ a: 'two\n' }));
  limit(t, { recordBytes: store.changes.bytes() * 1.5 });
  const newest = await task(() => project.write({ a: 'three\n' }));
  await changes.sweep();
  assert.deepEqual([await stateOf(oldest.id), await stateOf(newest.id)], [expired, newest.summary]);

  await changes.sweep(Date.now() + 1);
  assert.deepEqual(
    [await stateOf(newest.id), left('changes'), left('snapshots')],
    [expired, [], []],
  );
  assert.deepEqual((await client.events(newest.id)).at(-2)!.data, { summary: newest.summary });

  await task(() => project.write({ a: 'four\n' }));
  assert.notDeepEqual(left('changes'), []);
  await client.call('DELETE', 'conversations/c');
  await changes.sweep();
  await until(() => left('changes').length + left('snapshots').length === 0);
});
