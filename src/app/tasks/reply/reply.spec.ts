import type { TaskEvent } from '../../../protocol/task-events';
import type { ReplyPart } from '../../storage/reply-part';
import { CUT_OFF, foldReply, replyEventOf, replyOf } from './reply';

describe('a finished task’s reply', () => {
  const EVENTS: TaskEvent[] = [
    { type: 'typing' },
    { type: 'thinking', text: 'Hm' },
    { type: 'thinking', text: 'm.' },
    { type: 'delta', text: 'One' },
    { type: 'plan', items: [{ text: 'Test', status: 'pending' }] },
    { type: 'tool', tool_id: 'a', title: 'Run' },
    { type: 'ask', ask_id: 'a', title: 'May I?', options: [] },
    { type: 'steer', request_id: 'a', text: 'Be quick' },
    { type: 'delta', text: ' two' },
    { type: 'ask_done', ask_id: 'a', option_id: 'yes' },
    { type: 'ask_done', ask_id: 'unknown' },
    { type: 'ask', ask_id: 'a', title: 'May I?', options: [] },
    { type: 'tool', tool_id: 'a', status: 'done' },
    { type: 'plan', items: [{ text: 'Test', status: 'completed' }] },
    { type: 'steer', request_id: 'a', text: 'Be quick' },
    { type: 'delta', text: ' three' },
  ];

  it('has each part once, where it began, and is what the live fold makes', () => {
    const parts = replyOf(EVENTS);
    expect(parts).toEqual([
      { kind: 'thinking', text: 'Hmm.' },
      { kind: 'text', text: 'One' },
      { kind: 'plan', items: [{ text: 'Test', status: 'completed' }] },
      jasmine.objectContaining({ kind: 'tool', title: 'Run', status: 'done' }),
      jasmine.objectContaining({ kind: 'ask', status: 'closed' }),
      { kind: 'steer', id: 'a', text: 'Be quick' },
      { kind: 'text', text: ' two three' },
    ]);
    const live = EVENTS.flatMap((event) => replyEventOf(event) ?? []);
    expect(live.reduce<readonly ReplyPart[]>(foldReply, [])).toEqual(parts);
  });

  it('takes the final text of an end, and only an addition from an error', () => {
    const endingIn = (last: TaskEvent) => replyOf([{ type: 'delta', text: 'One' }, last]);
    expect(endingIn({ type: 'end', text: 'Two', cut_off: 'max_tokens' })).toEqual([
      { kind: 'text', text: 'Two' },
      CUT_OFF,
    ]);
    expect(endingIn({ type: 'error', error: '', text: 'Two' })).toEqual([
      { kind: 'text', text: 'One' },
    ]);
    expect(endingIn({ type: 'error', error: '', text: 'One two' })).toEqual([
      { kind: 'text', text: 'One two' },
    ]);
  });

  it('is folded in linear time', () => {
    const events = Array.from({ length: 20_000 }, (_, at): TaskEvent[] => [
      { type: 'delta', text: 'Next.' },
      { type: 'tool', tool_id: `${at}` },
      { type: 'tool', tool_id: `${at}`, status: 'done' },
    ]).flat();
    const began = performance.now();
    expect(replyOf(events).length).toBe(40_000);
    // A fold that searched the parts for each event would take many seconds.
    expect(performance.now() - began).toBeLessThan(2000);
  });
});
