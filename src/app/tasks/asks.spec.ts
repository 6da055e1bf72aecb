import { decodeSessionEvent } from '../../protocol/session-events';
import type { AskPart } from '../storage/reply-part';
import type { JournalRecord } from '../stream-host/journal-entry';
import { withAnswers } from './reply/asks';
import { foldReply } from './reply/reply';
import { decodeAnswer, encodeAnswer, overrulesAnswer } from './session-protocol/session-answers';
import { sessionAskEventOf } from './session-protocol/session-asks';
import { foldTask, type Post } from './task-protocol/fold-task';

const ASK = {
  type: 'ask',
  ask_id: 'a',
  title: 'Deploy',
  options: [
    { id: 'once', label: 'Go ahead', kind: 'allow' },
    { id: 'no', label: 'Skip', kind: 'deny' },
  ],
};

describe('an answer on the task protocol', () => {
  const event = (type: string, data: object): JournalRecord => ({
    kind: 'event',
    type,
    data: JSON.stringify({ ask_id: 'a', ...data }),
  });
  const deny: JournalRecord = { kind: 'answer', askId: 'a', body: '{"option_id":"no"}' };
  const outcome = (...records: JournalRecord[]) => {
    const task = { state: 'started', draft: [], answers: [] } as unknown as Post;
    const ask = [event('ask', ASK), ...records].reduce(
      (before, record) => foldTask(before, record).tasks![0] as Post,
      task,
    ).draft[0] as AskPart;
    return [ask.choices?.[0].optionIds[0], ask.lateChoices?.[0].optionIds[0]];
  };

  it('is late if another won, whichever of the two the app hears of first', () => {
    const allowed = event('ask_done', { option_id: 'once' });
    expect(outcome(deny, allowed)).toEqual(['once', 'no']);
    expect(outcome(allowed, deny)).toEqual(['once', 'no']);
  });

  it('is late if the ask was withdrawn', () => {
    expect(outcome(deny, event('ask_done', { withdrawn: true }))).toEqual([undefined, 'no']);
  });

  it('counts if the server names it, or names none, however often it is journaled', () => {
    expect(outcome(deny, event('ask_done', { option_id: 'no' }), deny)).toEqual(['no', undefined]);
    expect(outcome(deny, event('ask_done', {}), deny)).toEqual(['no', undefined]);
  });
});

describe('an ask on the session protocol', () => {
  const frame = (type: string, data: object) =>
    decodeSessionEvent(JSON.stringify({ type, data: { requestId: 'a', ...data } }))!;
  const askOf = (data: object) =>
    foldReply([], sessionAskEventOf(frame('tool_approval_request', data))!)[0] as AskPart;

  it('shows the command of Mao’s approval as lines, and that a cut one is cut', () => {
    const whole = JSON.stringify({ command: 'cd "a b"\nmake', timeout: 5 });
    expect(askOf({ arguments: whole }).questions[0]).toEqual(
      jasmine.objectContaining({ command: 'cd "a b"\nmake', detail: 'timeout: 5' }),
    );
    const cut = { arguments: whole.slice(0, 20), argumentsTruncated: true };
    expect(askOf(cut).questions[0]).toEqual(
      jasmine.objectContaining({ detail: cut.arguments, truncated: true }),
    );
  });

  it('reads a notification’s bare verdict as the agent’s own option', () => {
    const body = JSON.stringify({ type: 'tool_approval', approved: true });
    const [ask] = withAnswers(
      [askOf({ ask: ASK })],
      [{ askId: 'a', body }],
      decodeAnswer,
    ) as AskPart[];
    expect(ask.choices).toEqual([{ optionIds: ['once'] }]);
  });

  it('knows when Mao’s verdict is not the one that it sent', () => {
    const denial = [
      {
        askId: 'a',
        body: JSON.stringify(encodeAnswer(askOf({}), [{ optionIds: ['deny'] }], 'session:1')),
      },
    ];
    const overruled = [true, false, null].map((approved) =>
      overrulesAnswer(frame('tool_approval_resolved', { approved }), denial),
    );
    expect(overruled).toEqual([true, false, true]);
  });
});
