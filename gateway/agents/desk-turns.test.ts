import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import type { KnownTurn } from './agent-conversation.ts';
import { deskTurnsOf, type ReplayedTurn } from './desk-turns.ts';

/** A turn written as `text`, `text>reply`, or either with `#id` after it. */
function turnOf(written: string) {
  const [words, ...messageIds] = written.split('#');
  const [text, reply = ''] = words.split('>');
  return { taskId: written, text, reply, messageIds };
}

const found = (known: string[], replayed: string[]) =>
  deskTurnsOf(replayed.map(turnOf), known.map(turnOf)).map(
    ({ turn, afterTaskId }) => `${turn.taskId} after ${afterTaskId}`,
  );

const cases: Record<string, [known: string[], replayed: string[], expected: string[]]> = {
  'a session begun at the desk': [[], ['a', 'b'], ['a after undefined', 'b after undefined']],
  'a desk turn between two of ours': [['a', 'b'], ['a', 'x', 'b'], ['x after a']],
  'the same words again at the desk': [['go>1'], ['go>1', 'go>2'], ['go>2 after go>1']],
  'the same words earlier at the desk': [['go>2'], ['go>1', 'go>2'], ['go>1 after undefined']],
  'longer words at the desk': [['a', 'go'], ['a', 'go on'], ['go on after go']],
  'a command that the agent did not record': [['a', '/status'], ['a', 'x'], ['x after /status']],
  'a command that the agent expanded': [['/init>Done'], ['Write a guide>Done'], []],
  'a message with a note about its file': [['look', '>Nice'], ['look[@a.png]', '[Image]>Nice'], []],
  'a compacted history': [['go#1', 'go#2', 'a#3'], ['a#3', 'go#4'], ['go#4 after a#3']],
  'a turn of the agent’s own': [['a#1', '#2'], ['a#1#2', 'x#3'], ['x#3 after #2']],
  'a steered turn, whose ids follow the second message': [['a#1', 'b'], ['a', 'b#1'], []],
  'a stopped turn, whose reply was not recorded': [['a#1', 'b#2'], ['a#1', 'b'], []],
};
for (const [name, [known, replayed, expected]] of Object.entries(cases)) {
  test(`matches ${name}`, () => assert.deepEqual(found(known, replayed), expected));
}

/** Few texts, so that they repeat. The agent may have lost a turn of the phone's. */
const histories = fc.array(
  fc.record({
    place: fc.constantFrom('phone', 'phone', 'desk', 'lost'),
    text: fc.constantFrom('go', 'go on', 'yes', '/init', ''),
    reply: fc.constantFrom('', 'ok', 'no'),
    hasId: fc.boolean(),
  }),
  { maxLength: 14, size: 'max' },
);

function sidesOf(history: { place: string; text: string; reply: string; hasId: boolean }[]) {
  const turns = history.map((turn, at) => ({
    ...turn,
    taskId: `${at}`,
    messageIds: turn.hasId ? [`m${at}`] : [],
  }));
  return {
    turns,
    known: turns.filter(({ place }) => place !== 'desk'),
    replayed: turns.filter(({ place }) => place !== 'lost'),
  };
}

/** The conversation once the desk's turns have been stored. */
function merged(replayed: (ReplayedTurn & KnownTurn)[], known: KnownTurn[]): KnownTurn[] {
  const added = deskTurnsOf(replayed, known);
  const after = (id?: string) =>
    added
      .filter(({ afterTaskId }) => afterTaskId === id)
      .map(({ turn }) => ({ ...turn, taskId: `+${turn.taskId}` }));
  return [...after(undefined), ...known.flatMap((turn) => [turn, ...after(turn.taskId)])];
}

const holds = (check: (history: Parameters<typeof sidesOf>[0]) => void) =>
  fc.assert(fc.property(histories, check), { numRuns: 2000 });

test('with ids, the conversation becomes the true history', () =>
  holds((history) => {
    const whole = history.filter(({ place }) => place !== 'lost');
    const { turns, known, replayed } = sidesOf(whole.map((turn) => ({ ...turn, hasId: true })));
    assert.deepEqual(
      merged(replayed, known).map(({ messageIds }) => messageIds),
      turns.map(({ messageIds }) => messageIds),
    );
  }));

test('without ids, no turn is lost or doubled', () =>
  holds((history) => {
    const whole = history.filter(({ place }) => place !== 'lost');
    const { known, replayed } = sidesOf(whole.map((turn) => ({ ...turn, hasId: false })));
    const words = ({ text, reply }: KnownTurn) => `${text}>${reply}`;
    assert.deepEqual(merged(replayed, known).map(words), replayed.map(words));
  }));

test('whatever the agent has lost, no more is added than the desk took, and only once', () =>
  holds((history) => {
    const { turns, known, replayed } = sidesOf(history);
    const once = merged(replayed, known);
    assert.ok(once.length <= turns.length);
    assert.deepEqual(deskTurnsOf(replayed, once), []);
  }));
