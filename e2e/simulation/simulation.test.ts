import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';

function simulate(...args: string[]): Promise<{ passed: boolean; output: string }> {
  return new Promise((resolve) =>
    execFile(
      process.execPath,
      [join(import.meta.dirname, 'main.ts'), ...args],
      (error, stdout, stderr) => resolve({ passed: !error, output: stdout + stderr }),
    ),
  );
}

test('a short run keeps the promise, and reaches every rare state', async () => {
  const { passed, output } = await simulate('--seed=1', '--tasks=500');
  assert.ok(passed, output);
});

test('a seed replays exactly, and another does not', async () => {
  const traceOf = async (seed: string) =>
    /trace=(\w+)\n$/.exec((await simulate(`--seed=${seed}`, '--tasks=40')).output)![1];
  const first = await traceOf('2');
  assert.equal(await traceOf('2'), first);
  assert.notEqual(await traceOf('3'), first);
});

test('a planted bug fails the run, with a few steps that show it again', async () => {
  const { passed, output } = await simulate('--plant=new-id-on-retry');
  const replay = /tasks: (--seed.*) ==/.exec(output)![1].split(' ');
  assert.ok(!passed && replay.at(-1)!.split(',').length <= 4, output);
  assert.equal((await simulate('--plant=new-id-on-retry', ...replay)).passed, false);
  assert.equal((await simulate(...replay)).passed, true);
});

test('the bugs that it has found stay mended', async () => {
  const { passed, output } = await simulate('--past-bugs');
  assert.ok(passed, output);
});
