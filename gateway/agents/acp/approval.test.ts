import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { createPatch } from 'jsdiff';
import type { Hunk } from '../../../src/protocol/task-events.ts';
import { GATEWAY_LIMITS } from '../../limits.ts';
import { startWithAcp, type ScriptedSession } from '../../testing/scripted-acp.ts';

type Call = Partial<ToolCallUpdate>;

const HEREDOC = `cat > notes <<'EOF'\n${'A "quoted" line of notes\n'.repeat(1600)}EOF\nrm -r old`;

const numbered = (count: number, word = 'line'): string =>
  Array.from({ length: count }, (_, at) => `  ${word} ${at + 1} of a long and tedious file\n`).join(
    '',
  );
const diff = (path: string, oldText: string | null, newText: string) =>
  ({ type: 'diff', path, oldText, newText }) as const;
const changed = (hunks: Hunk[]): string[] =>
  hunks.flatMap(({ lines }) => lines).filter((line) => line[0] !== ' ');

/** An agent that asks about each call that it is given, after an earlier update if there is one. */
async function asking(t: TestContext) {
  const ready = Promise.withResolvers<ScriptedSession>();
  const { open, folder } = await startWithAcp(t, {
    prompt(session) {
      ready.resolve(session);
      return new Promise(() => undefined);
    },
  });
  const stream = await open('Go');
  const session = await ready.promise;
  const ask = async (call: Call, earlier?: Call) => {
    const toolCallId = crypto.randomUUID();
    if (earlier)
      await session.update({ sessionUpdate: 'tool_call_update', toolCallId, ...earlier });
    session.ask({ toolCallId, ...call }).catch(() => undefined);
    const { data } = await stream.until('ask');
    assert.equal(data.tool_id, toolCallId);
    return { ...data, tool: stream.events.findLast(({ type }) => type === 'tool')?.data };
  };
  return { ask, folder };
}

test('an approval shows the one line that changes in a large file, to released apps too', async (t) => {
  const { ask } = await asking(t);
  for (const count of [5000, 125_000]) {
    const before = numbered(count);
    const old_string = `line ${count - 5} of`;
    const { hunks, detail, input, truncated, tool } = await ask(
      { rawInput: { file_path: '/big', old_string, new_string: 'NEW', replace_all: true } },
      { content: [diff('/big', before, before.replace(old_string, 'NEW'))] },
    );
    const lines = [`-  ${old_string} a long and tedious file`, '+  NEW a long and tedious file'];
    assert.deepEqual([changed(hunks), hunks[0].old_start], [lines, count - 8]);
    assert.deepEqual(
      [input, truncated, tool.truncated],
      ['replace_all: true', undefined, undefined],
    );
    assert.ok(detail.includes(lines.join('\n')));
    const [{ old_text, new_text, ...rest }] = tool.diff;
    assert.deepEqual([rest.hunks, old_text.replace(old_string, 'NEW')], [hunks, new_text]);
    assert.equal(old_text.split('\n').length, 8);
  }
});

test('an approval shows every file, and what an overwrite or a fragment does to the real one', async (t) => {
  const { ask, folder } = await asking(t);
  const many = Array.from({ length: 60 }, (_, at) => diff(`/file${at}`, null, `${at}\n`));
  const { hunks, tool } = await ask({
    content: [...many, diff('/gone', 'Bye\n', ''), diff('/empty', null, '')],
  });
  assert.deepEqual([hunks.length, tool.diff.length, changed(hunks).at(-1)], [62, 62, '-Bye']);

  const path = join(folder, 'notes');
  writeFileSync(path, 'one\ntwo words\n');
  const overwrite = await ask({ content: [diff(path, null, 'one\n')] });
  assert.deepEqual(overwrite.hunks[0].lines, [' one', '-two words']);
  const fragment = await ask({ content: [diff(path, 'two', '2')] });
  assert.deepEqual(fragment.hunks[0].lines, [' one', '-two words', '+2 words']);
});

test('an approval shows a change that came only as a patch, as OpenCode sends it', async (t) => {
  const { ask } = await asking(t);
  const patch = createPatch('/a', 'x\ny\n', 'x\nz\n') + createPatch('/b', '', 'new\n');
  const { hunks, input } = await ask(
    { rawInput: { diff: patch }, content: [diff('/b', '', 'new\n')] },
    { rawInput: { oldString: '  x\n  y', newString: '  x\n  z' } },
  );
  assert.deepEqual([changed(hunks), input], [['-y', '+z', '+new'], undefined]);
  const renaming = '--- /a\n+++ /b\n@@ -1 +1 @@\n-x\n+y';
  assert.match((await ask({ rawInput: { diff: renaming } })).detail, /--- \/a\n +\+\+\+ \/b/);
});

test('an approval shows the whole command as lines, however the agent sends it', async (t) => {
  const { ask } = await asking(t);
  const calls: [Call, string | undefined][] = [
    [{ title: `\`${HEREDOC}\``, rawInput: { command: HEREDOC, cwd: '/app' } }, 'cwd: /app'],
    [
      { title: 'Run', rawInput: { command: ['/bin/bash', '-lc', HEREDOC] } },
      'shell: /bin/bash -lc',
    ],
    [{ title: HEREDOC, kind: 'execute' }, undefined],
  ];
  for (const [call, rest] of calls) {
    const { title, command, input, detail, truncated } = await ask(call);
    assert.deepEqual([command, input, truncated], [HEREDOC, rest, undefined]);
    assert.ok(detail.startsWith(HEREDOC) && title.length < 30);
  }
  const argv = await ask({ rawInput: { command: ['rm', 'a b', "it's"] } });
  assert.equal(argv.command, `rm 'a b' 'it'\\''s'`);
  assert.equal((await ask({ title: HEREDOC })).detail, HEREDOC);
});

test('an approval shows other arguments, words and files as plain text', async (t) => {
  const { ask } = await asking(t);
  const { detail } = await ask({
    rawInput: { sql: 'DROP "a";\nDROP "b";', hosts: ['db1', 'db2'], dry: false },
    content: [{ type: 'content', content: { type: 'text', text: 'It cannot be undone' } }],
    locations: [{ path: '/etc/db' }],
  });
  assert.equal(
    detail,
    'sql:\n  DROP "a";\n  DROP "b";\nhosts:\n  - db1\n  - db2\ndry: false\nIt cannot be undone\n/etc/db',
  );
});

test('an approval names a file whose path is part of another’s', async (t) => {
  const { ask } = await asking(t);
  const paths = ['/old/app/build/tmp', '/old/app/build', '/app/build', '/app/My Files', '/app/My'];
  const locations = paths.map((path) => ({ path }));
  const { detail } = await ask({ title: `Delete ${paths[0]} and 4 more`, locations });
  assert.deepEqual(detail?.split('\n'), paths.slice(1));
});

test('an approval past the limit keeps its head and its tail, and says so', async (t) => {
  const { ask } = await asking(t);
  const rewrite = (count: number) => diff('/big', numbered(count), numbered(count, 'LINE'));
  assert.equal(changed((await ask({ content: [rewrite(5000)] })).hunks).length, 10_000);

  const calls: [Call, RegExp][] = [
    [
      { rawInput: { command: `echo ${'好'.repeat(400_000)}\nrm -r old` } },
      /\necho 好.*left out.*rm -r old$/s,
    ],
    [
      {
        content: [
          rewrite(50_000),
          diff('/small', 'a\n', 'b\n'),
          { ...rewrite(50_000), path: '/z' },
        ],
      },
      /\n- {2}line 1 of.*lines left out.*\/small\n.*\n-a\n\+b\n.*LINE 50000 of[^\n]*$/s,
    ],
    [
      { content: [diff('/min.js', null, `A${'x'.repeat(3e6)}Z`)] },
      /\n\+Ax+\[… [\d,]+ characters left out …\]x+Z$/,
    ],
    [
      { content: Array.from({ length: 3000 }, (_, at) => diff(`/f${at}`, null, numbered(20))) },
      /\n\/f0\n.*lines left out.*\n\/f2999\n/s,
    ],
  ];
  for (const [call, kept] of calls) {
    const { tool, ...sent } = await ask(call);
    assert.ok(sent.truncated && sent.detail.startsWith('This request is too large'));
    assert.ok(kept.test(sent.detail), `${kept}`);
    assert.ok(Buffer.byteLength(JSON.stringify(sent)) < GATEWAY_LIMITS.askBytes + 100);
  }
});
