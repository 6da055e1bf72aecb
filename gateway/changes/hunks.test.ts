import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { diffLines } from 'jsdiff';
import { hunksOf, textOfHunks } from './hunks.ts';

const between = (old_text: string, new_text: string, deadline = Infinity) =>
  hunksOf({ path: 'a', old_text, new_text }, deadline);
const changed = (...sides: Parameters<typeof between>): string[] =>
  between(...sides).flatMap(({ lines }) => lines.filter((line) => line[0] !== ' '));
const fileOf = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join('');

test('hunks turn the old file into the new one, with the fewest changes', async () => {
  const file = fc.array(fc.constantFrom('a', 'b', 'c', '', '-', 'a\r'), { maxLength: 12 });
  const same = [...'0123456789'];
  for (const [one, two, three, four] of await fc.sample(fc.tuple(file, file, file, file), {
    seed: 1,
    numRuns: 500,
  })) {
    const before = [...one, ...same, ...two];
    const after = [...three, ...same, ...four];
    const patched = [...before];
    for (const { old_start, new_start, lines } of between(fileOf(before), fileOf(after))) {
      const side = (other: string) =>
        lines.flatMap((line) => (line[0] === other ? [] : line.slice(1)));
      assert.deepEqual(before.slice(old_start - 1).slice(0, side('+').length), side('+'));
      patched.splice(new_start - 1, side('+').length, ...side('-'));
    }
    assert.deepEqual(patched, after);
    const fewest = diffLines(fileOf(before), fileOf(after))
      .filter(({ added, removed }) => added || removed)
      .reduce((sum, { count }) => sum + count, 0);
    assert.equal(changed(fileOf(before), fileOf(after)).length, fewest);
  }
});

test('thousands of scattered changes stay exact, and a shuffled file ends at the deadline', () => {
  const lines = Array.from({ length: 50_000 }, (_, at) => `line ${at}`);
  const renamed = lines.map((line, at) => (at % 10 ? line : line.toUpperCase()));
  assert.equal(changed(fileOf(lines), fileOf(renamed)).length, 10_000);
  assert.equal(changed(fileOf(lines), fileOf(lines.toReversed()), Date.now()).length, 100_000);
});

test('a change of only the line ends can be seen', () => {
  assert.equal(textOfHunks(between('a\r\n', 'a\n')), 'a\n@@ -1 +1 @@\n-a␍\n+a');
  assert.deepEqual(changed('a\n', 'a'), ['-a', '+a', '\\ No newline at end of file']);
  assert.deepEqual(changed('a', 'b'), ['-a', '+b']);
});

test('a minified line shows its changes, and folds the rest', () => {
  const line = Array.from({ length: 100_000 }, (_, at) => `v${at}=${at};`).join('');
  const [before, after] = changed(
    line,
    line.replace('v900=900', 'v900=evil()').replace('v90000=', 'w='),
  );
  assert.match(before, /^-v0=0;.*unchanged.*v900=900;.*unchanged.*v90000=.*unchanged.*=99999;$/);
  assert.match(after, /^\+v0=0;.*unchanged.*v900=evil\(\);.*unchanged.*;w=90000;.*unchanged/);
  assert.ok(after.length < 1000);
});
