import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import type { Task } from '../store/tasks.ts';
import type { Event } from '../testing/client.ts';
import { start } from '../testing/start.ts';
import { CompactView, fullView } from './views.ts';

const LONG = 'A line of output\n'.repeat(60);
const toolsOf = (events: Event[]) => events.filter(({ type }) => type === 'tool');

test('a large body is left out of the compact view, and is whole everywhere else', async (t) => {
  const { client, send, runOf, paired } = await start(t);
  const stream = await send('Go');
  const full = await client.follow(stream.taskId, 'full');
  const run = await runOf('Go');
  const tool = { tool_id: 'a/b?', title: 'Test', input: 'npm test' };
  run.emit({ type: 'tool', ...tool, status: 'running' });
  assert.deepEqual((await stream.until('tool')).data, { ...tool, status: 'running' });

  const diff = [{ path: 'a.ts', old_text: 'a\nb\n', new_text: 'a\nc\nd\n' }];
  run.emit({ type: 'tool', tool_id: tool.tool_id, output: `${LONG}Last`, diff });
  const { output_tail, ...running } = (await stream.until('tool')).data;
  assert.match(output_tail, /^(A line of output\n){9,20}Last$/);
  const diff_summary = [{ path: 'a.ts', added: 2, removed: 1 }];
  const compact = { tool_id: tool.tool_id, title: 'Test', more: true, diff_summary };
  assert.deepEqual(running, { ...compact, status: 'running' });

  run.emit({ type: 'tool', tool_id: tool.tool_id, status: 'done' });
  run.finish();
  assert.deepEqual((await stream.until('tool')).data, { ...compact, status: 'done' });
  const whole = { ...tool, status: 'done', output: `${LONG}Last`, diff };
  await full.until();
  assert.deepEqual(toolsOf(full.events).at(-1)!.data, whole);
  const path = `tasks/${stream.taskId}/tools/${encodeURIComponent(tool.tool_id)}`;
  assert.deepEqual(await client.json(path), { type: 'tool', ...whole });
  assert.deepEqual(await client.refusal(`${path}x`), [404, 'unknown_tool']);
  for (const route of [path, `tasks/${stream.taskId}/events`])
    assert.deepEqual(await paired('guest').refusal(route), [404, 'unknown_task']);
});

test('output that is replaced 3,000 times is throttled, and is flushed before an ask', async (t) => {
  const { client, send, runOf } = await start(t);
  const stream = await send('Go');
  const run = await runOf('Go');
  for (let n = 1; n <= 3000; n++)
    run.emit({ type: 'tool', tool_id: 't', output: `${'x'.repeat(30_000)}\n${n}` });
  void run.ask({ title: 'Sure?', detail: LONG, options: [] });
  run.emit({ type: 'tool', tool_id: 't', status: 'running', output: 'At the end' });
  run.finish();
  assert.equal((await stream.until('ask')).data.detail, LONG);
  assert.equal((await stream.until()).type, 'end');
  assert.deepEqual(
    (await client.events(stream.taskId, 'full'))
      .slice(2)
      .map(({ type, data }) => data.output ?? type),
    ['tool', 'tool', 'ask', 'At the end', 'ask_done', 'end'],
  );
});

test('a backlog joins text under its last id, and sends a tool once at its first', async (t) => {
  const { client, send, runOf, eventLog } = await start(t);
  const stream = await send('Go');
  const run = await runOf('Go');
  run.emit({ type: 'tool', tool_id: 't', status: 'running' });
  for (let n = 0; n < 5000; n++) {
    run.emit({ type: 'delta', text: 'x' });
    if (n === 9) run.emit({ type: 'tool', tool_id: 't', status: 'done' });
  }
  eventLog.flush();
  const late = await client.follow(stream.taskId, 'compact', 2);
  await late.until('delta');
  run.finish('!');
  await late.until();
  assert.deepEqual(
    late.events.map(({ id, data }) => [id, data.status ?? data.text.length]),
    [
      [3, 'done'],
      [5004, 5000],
      [5005, 1],
      [5006, 5001],
    ],
  );
});

/** What a client shows after some events: text in runs, and each tool and the plan in its place. */
function fold(events: readonly { type: string; data: any }[]) {
  const parts: any[] = [];
  for (const { type, data } of events) {
    const key = type === 'plan' ? type : data.tool_id;
    const known = key && parts.find((part) => part.key === key);
    const state = { status: data.status, title: data.title, items: data.items };
    if (known) Object.assign(known, state);
    else if (key) parts.push({ key, ...state });
    else if (type !== 'notice' && parts.at(-1)?.type === type) parts.at(-1).text += data.text;
    else parts.push({ type, text: data.text });
  }
  return parts;
}

test('any prefix of either view is safe to resume from in the other, as the log grows', async (t) => {
  const { store, eventLog } = await start(t);
  const text = fc.constantFrom('a', '\n"', '\ud83d', '\ude00');
  const event = fc.oneof(
    fc.record({ type: fc.constantFrom('delta', 'thinking', 'notice'), text }),
    fc.record({
      type: fc.constant('tool'),
      tool_id: fc.constantFrom('1', '2', '3'),
      title: fc.option(text, { nil: undefined }),
      status: fc.constantFrom('running', 'done', undefined),
      output: fc.constantFrom('Short', LONG, undefined),
    }),
    fc.record({
      type: fc.constant('plan'),
      items: fc.array(fc.record({ text, status: fc.constant('pending') }), { maxLength: 2 }),
    }),
  );
  // The log grows, the reader reads some of it, and then may lose its connection and the last events.
  const step = fc.record({
    logged: fc.array(event, { maxLength: 8 }),
    reads: fc.nat(10),
    lost: fc.option(fc.nat(4), { freq: 2 }),
    compact: fc.boolean(),
  });
  const ids = { user: 'owner', conversationId: null, fingerprint: '', agent: null, traceId: '' };
  const parsed = ({ id, type, data }: any) => ({ id, type, data: JSON.parse(data) });
  const viewOf = (task: Task, compact: boolean) =>
    compact ? new CompactView(store, task) : fullView(store, task);

  let count = 0;
  const resumes = fc.property(fc.array(step, { maxLength: 8 }), (steps) => {
    const task = store.tasks.create({ ...ids, requestId: `${count++}`, text: '', attachments: [] });
    let received: Event[] = [];
    let view = viewOf(task, true);
    let cursor = 0;
    let arrived = 0;
    const read = (limit: number) => {
      for (const logged of store.events.after(task, cursor)) {
        if (limit-- === 0) return;
        received.push(...view.take(logged).map(parsed));
        cursor = logged.id;
      }
      received.push(...view.flush().map(parsed));
    };
    for (const { logged, reads, lost, compact } of steps) {
      eventLog.commit((write) => write(task, ...(logged as any[])));
      read(reads);
      if (lost === null) continue;
      arrived = Math.max(arrived, received.length - lost);
      received = received.slice(0, arrived);
      cursor = received.at(-1)?.id ?? 0;
      view = viewOf(task, compact);
    }
    read(Infinity);
    assert.ok(received.every(({ id }, at) => id > (received[at - 1]?.id ?? 0)));
    assert.deepEqual(fold(received), fold([...store.events.after(task, 0)].map(parsed)));
  });
  store.db.run('PRAGMA synchronous = OFF');
  await fc.assert(resumes, { seed: 14, numRuns: 300 });
});
