import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { messageOf } from '../errors.ts';
import { temporaryFolder } from '../testing/start.ts';
import type { AgentTask } from './agent.ts';
import { ExecAgent } from './exec.ts';
import { missingFolderMessage } from './folders.ts';

async function outcomeOf(command: string, folder = import.meta.dirname) {
  const outcome = { delta: '', notice: '', error: '' };
  const emit = ({ type, text }: { type: 'delta' | 'notice'; text: string }) =>
    (outcome[type] += text);
  const task = { text: '', folder, emit, signal: new AbortController().signal };
  await new ExecAgent(command)
    .run(task as unknown as AgentTask)
    .catch((error) => (outcome.error = messageOf(error)));
  return outcome;
}

test('a folder that is missing, or has become a file, is named', async (t) => {
  const folder = join(temporaryFolder(t), 'work');
  assert.equal((await outcomeOf('true', folder)).error, missingFolderMessage(folder));
  writeFileSync(folder, '');
  assert.equal((await outcomeOf('true', folder)).error, missingFolderMessage(folder));
});

test('a missing shell is not blamed on the folder', async (t) => {
  const { PATH } = process.env;
  t.after(() => (process.env['PATH'] = PATH));
  process.env['PATH'] = temporaryFolder(t);
  assert.match((await outcomeOf('true')).error, /sh is not on the gateway's PATH/);
});

test('a program that fails keeps all its output, and both ends of its complaint', async () => {
  const { delta, error } = await outcomeOf(
    String.raw`seq 100000; printf 完; { printf '\033[31mfirst\033[0m\n'; seq 50000; echo last; } >&2; exit 3`,
  );
  assert.equal(delta, `${Array.from({ length: 100_000 }, (_, n) => `${n + 1}\n`).join('')}完`);
  assert.match(error, /^The agent exited with status 3: first\n1\n.*left out.*\n50000\nlast$/s);
  assert.ok(error.length < 2200);
});

test('a long complaint in colour is not cut inside an escape sequence', async () => {
  for (const last of ['a', 'ab', 'abc']) {
    const { error } = await outcomeOf(
      String.raw`{ printf '\033[31mE%.0s' $(seq 50000); printf ${last}; } >&2; exit 1`,
    );
    assert.match(error, /: E+\n.*left out.*\nE+ab?c?$/);
  }
});

test('output is read by its BOM, and the user is told of bytes that are not text', async () => {
  const cases = [
    [String.raw`\357\273\277Jos\303\251`, 'José'],
    [String.raw`\377\376J\0o\0s\0\351\0`, 'José'],
    [String.raw`\376\377\0J\0o\0s\0\351`, 'José'],
    ['7', '7'],
    [String.raw`Jos\351`, 'Jos\ufffd'],
    [String.raw`\351a\351b`, '\ufffda\ufffdb'],
  ];
  for (const [bytes, delta] of cases) {
    const notice = delta.includes('\ufffd') ? "Some of the program's output is not UTF-8 text" : '';
    assert.deepEqual(await outcomeOf(`printf '${bytes}'`), { delta, notice, error: '' });
  }
});
