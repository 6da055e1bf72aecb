import * as fc from 'fast-check';
import { decodeSessionEvent } from '../../protocol/session-events';
import type { JournalRecord } from '../stream-host/journal-entry';
import { foldSessionEvent, foldSessionRecord, newSession } from './session-protocol/fold-session';
import { foldTask, type LiveTask } from './task-protocol/fold-task';
import { textOf } from './reply/reply';

const TASK = {
  protocol: 'task',
  state: 'unsent',
  draft: [],
  needsSync: false,
  stopped: false,
  answers: [],
} as unknown as LiveTask;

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
        for (const step of moves) {
          if (step === 'next') task = foldTask(task, event('delta', ++at, { text: `${at},` }));
          else if (step === 'drop') task = foldTask(task, (at++, { kind: 'gap' }));
          else {
            at = step === 'repair' ? Number(task.lastEventId ?? 0) : step;
            task = foldTask(task, { kind: 'attached', cursor: at ? `${at}` : undefined });
          }
          expect(textOf(task.draft)).toBe(
            Array.from({ length: Number(task.lastEventId ?? 0) }, (_, n) => `${n + 1},`).join(''),
          );
        }
      }),
      { seed: 1 },
    );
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

  it('leaves a state that can be stored', async () => {
    await fc.assert(
      fc.property(
        fc.array(fc.tuple(fc.constantFrom(...types), data), { maxLength: 30 }),
        (events) => {
          let task = TASK;
          let session = newSession('s', 1);
          for (const [type, fields] of events) {
            task = foldTask(task, event(type, 1, fields));
            const decoded = decodeSessionEvent(
              JSON.stringify({ type, sessionId: 1, data: fields }),
            );
            session = decoded
              ? foldSessionEvent(session, decoded)
              : foldSessionRecord(session, { kind: 'gap' });
          }
          for (const parts of [task.draft, session.run?.parts ?? []])
            expect(textOf(JSON.parse(JSON.stringify(parts)))).toBe(textOf(parts));
        },
      ),
      { seed: 2, numRuns: 300 },
    );
  });
});
