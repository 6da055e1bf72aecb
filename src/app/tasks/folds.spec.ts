import * as fc from 'fast-check';
import { decodeSessionEvent } from '../../protocol/session-events';
import type { ReplyPart } from '../storage/reply-part';
import type { JournalRecord } from '../stream-host/journal-entry';
import { textOf } from './reply/reply';
import { foldSessionEvent, foldSessionRecord } from './session-protocol/fold-session';
import { newSession } from './session-protocol/session-state';
import { foldTask as changeOf, type Post } from './task-protocol/fold-task';

const TASK = {
  protocol: 'task',
  serverId: 's',
  requestId: 'r',
  state: 'unsent',
  draft: [],
  needsSync: false,
  stopped: false,
  answers: [],
} as unknown as Post;

const foldTask = (task: Post, record: JournalRecord) => changeOf(task, record).tasks![0] as Post;

const event = (type: string, cursor: number | undefined, data: object = {}): JournalRecord => ({
  kind: 'event',
  type,
  cursor: cursor?.toString(),
  data: JSON.stringify(data),
});

describe('folding a task', () => {
  it('has exactly the text up to its cursor, whatever is lost, repeated or resumed', async () => {
    const move = fc.oneof(fc.constantFrom('next', 'next', 'next', 'drop', 'repair'), fc.nat(20));
    await fc.assert(
      fc.property(fc.array(move, { maxLength: 60 }), (moves) => {
        let task = foldTask(TASK, { kind: 'attached' });
        let at = 0;
        // The last delta before which nothing is missing, and whether the next will follow it.
        let whole = 0;
        let inStep = true;
        for (const step of moves) {
          if (step === 'next') task = foldTask(task, event('delta', ++at, { text: `${at},` }));
          else if (step === 'drop') task = foldTask(task, (at++, { kind: 'gap' }));
          else {
            at = step === 'repair' ? Number(task.lastEventId ?? 0) : step;
            task = foldTask(task, { kind: 'attached', cursor: at ? `${at}` : undefined });
          }
          if (step === 'drop') inStep = false;
          else if (step !== 'next') inStep = at === 0 || at === whole;
          if (inStep) whole = at;
          expect([Number(task.lastEventId ?? 0), task.needsSync]).toEqual([whole, !inStep]);
          expect(textOf(task.draft)).toBe(
            Array.from({ length: whole }, (_, n) => `${n + 1},`).join(''),
          );
        }
      }),
      { seed: 1 },
    );
  });

  it('asks for a checkpoint on what a kill must not undo, and for a repair on a gap', () => {
    const started = { ...TASK, state: 'started', taskId: 't', lastEventId: '1' } as Post;
    const effects = (task: Post, record: JournalRecord) =>
      changeOf(task, record)
        .effects!.map(({ kind }) => kind)
        .join();
    expect([
      effects(TASK, event('ack', 1, { task_id: 't' })),
      effects(TASK, { kind: 'posting' }),
      effects(TASK, { kind: 'refused', status: 400 }),
      effects(started, event('ask', 2, { ask_id: 'a', title: 'May I?' })),
      effects(started, event('end', 2)),
      effects(started, { kind: 'stop' }),
      effects(started, { kind: 'answer', askId: 'a', body: '{}' }),
    ]).toEqual(Array(7).fill('checkpoint'));
    expect([
      effects(started, event('delta', 2, { text: 'More' })),
      effects(started, { kind: 'attached', cursor: '1' }),
      effects(started, { kind: 'attached', cursor: '5' }),
      effects(started, { kind: 'gap' }),
    ]).toEqual(['', '', 'repair', 'repair']);
  });

  it('takes only what needs no history from a stream that has a gap', () => {
    const broken = [event('delta', 1, { text: 'One' }), { kind: 'gap' } as const].reduce(
      foldTask,
      TASK,
    );
    const after = (type: string, data: object) => foldTask(broken, event(type, 9, data));
    expect(after('end', {}).ending).toBeUndefined();
    expect(textOf(after('end', { text: 'Whole' }).draft)).toBe('Whole');
    expect(textOf(after('error', { text: 'One two' }).draft)).toBe('One two');
    expect(after('ask', { ask_id: 'a', title: 'May I?' }).draft.at(-1)?.kind).toBe('ask');
  });

  it('starts over when a server ignores the cursor', () => {
    const whole = [event('ack', 1), event('delta', 2, { text: 'One' })];
    expect(
      textOf(
        [...whole, { kind: 'attached', cursor: '2' } as const, ...whole].reduce(foldTask, TASK)
          .draft,
      ),
    ).toBe('One');
  });

  it('trusts no cursor once an event has come without one', () => {
    const records = [
      event('ack', 1),
      event('delta', undefined, { text: 'One' }),
      { kind: 'attached', cursor: '1' } as const,
    ];
    expect(records.reduce(foldTask, TASK)).toEqual(
      jasmine.objectContaining({ needsSync: true, lastEventId: undefined }),
    );
  });
});

/** The fields of a part that a page shows as text. */
function textsOf(part: ReplyPart) {
  switch (part.kind) {
    case 'tool':
      return [part.id, part.title, part.output ?? ''];
    case 'ask':
      return [part.id, ...part.questions.map(({ title }) => title)];
    case 'plan':
      return part.items.map(({ text }) => text);
    case 'changes':
      return part.files?.map(({ path }) => path) ?? [];
    default:
      return [part.text];
  }
}

describe('any event or frame', () => {
  const fields = [
    'text',
    'tool_id',
    'items',
    'ask_id',
    'title',
    'options',
    'phase',
    'delta',
    'requestId',
    'questions',
    'todos',
    'tool_call_id',
    'path',
  ];
  const data = fc.dictionary(
    fc.constantFrom(...fields),
    fc.oneof(fc.jsonValue(), fc.constantFrom('RUNNING', 'a')),
  );
  const types = [
    'delta',
    'tool',
    'plan',
    'ask',
    'ask_done',
    'session_snapshot',
    'session_status',
    'content_delta',
    'tool_call_start',
    'file_change',
    'ask_user_questions',
    'todo_updated',
    'llm_stream_reset',
    'constructor',
  ];

  it('leaves parts that the screens can show', async () => {
    const kinds = new Set<string>();
    await fc.assert(
      fc.property(
        fc.array(fc.tuple(fc.constantFrom(...types), data), { maxLength: 30 }),
        (events) => {
          let task = TASK;
          // A session takes no content until a run has begun.
          let session = foldSessionEvent(newSession('s', 1), {
            type: 'session_status',
            phase: 'RUNNING',
          });
          for (const [type, fields] of events) {
            task = foldTask(task, event(type, 1, fields));
            const decoded = decodeSessionEvent(
              JSON.stringify({ type, sessionId: 1, data: fields }),
            );
            session = decoded
              ? foldSessionEvent(session, decoded)
              : foldSessionRecord(session, { kind: 'gap' });
          }
          for (const part of [...task.draft, ...(session.run?.parts ?? [])]) {
            kinds.add(part.kind);
            expect(textsOf(part).filter((text) => typeof text !== 'string')).toEqual([]);
          }
        },
      ),
      { seed: 2, numRuns: 300 },
    );
    // Or the inputs never got past the decoders, and nothing above was checked.
    expect([...kinds]).toEqual(jasmine.arrayContaining(['text', 'tool', 'ask']));
  });
});
