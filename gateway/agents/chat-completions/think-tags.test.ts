import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ThinkTagSplitter } from './think-tags.ts';

const CASES: [content: string, thinking: string, reply?: string][] = [
  ['<think>Is 1 < 2?</think>\n\nYes.', 'Is 1 < 2?', 'Yes.'],
  ['\n<think>\n\n</think>\n\nYes.\n', '\n\n', 'Yes.\n'],
  ['<think>a</think>Write <think>b</think>.', 'a', 'Write <think>b</think>.'],
  ['<think>İ </thin </</think>b', 'İ </thin </', 'b'],
  ['<think>never closed </th', 'never closed </th', ''],
  ['<Thought>a</think></Thought>b', 'a</think>', 'b'],
  ['<thinking>a</thinking>b', 'a', 'b'],
  ['[THINK]a[/THINK]b', 'a', 'b'],
  ['◁think▷a◁/think▷b', 'a', 'b'],
  [
    '<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>b',
    'a',
    'b',
  ],
  ['</think>\nb', '', 'b'],
  ['`<think>a</think>` is a tag', ''],
  ['Use <think>a</think>', ''],
  ['<thinker>a</thinker>', ''],
  ['    indented', ''],
  ['[Think](link)', ''],
  ['<thin', ''],
];

test('only a leading block is thinking, wherever the chunks are cut', () => {
  for (const [content, thinking, delta = content] of CASES) {
    const halves = [...content].map((_, at) => [content.slice(0, at), content.slice(at)]);
    for (const pieces of [[...content], ...halves]) {
      const said = { thinking: '', delta: '' };
      const splitter = new ThinkTagSplitter((type, text) => (said[type] += text));
      for (const piece of pieces) splitter.push(piece);
      splitter.flush();
      assert.deepEqual(said, { thinking, delta }, JSON.stringify(pieces));
    }
  }
});

test('text that cannot be a tag is not held back', () => {
  const said: string[] = [];
  const splitter = new ThinkTagSplitter((_, text) => text && said.push(text));
  for (const piece of ['<think>a', 'b</', 'think>c', '<']) splitter.push(piece);
  assert.deepEqual(said, ['a', 'b', 'c', '<']);
});
