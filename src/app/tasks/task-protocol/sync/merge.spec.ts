import * as fc from 'fast-check';
import type { ConversationRow, TaskRow } from '../../../../protocol/conversation-api';
import { newConversation } from '../../../storage/conversation-repository';
import { asRead, withChange } from '../../../storage/conversation-state';
import type { MessageOutline } from '../../../storage/message-repository';
import { followedTask } from '../followed-task';
import { isNewer, withoutSent, withRow } from './merge-rows';
import { mergeTasks } from './merge-tasks';
import { arrange } from './ordinals';

const blank = { ...newConversation('c', { serverId: 's' }, 'task', 'Mine'), remoteId: 'c' };

const row = (fields: Partial<ConversationRow> = {}): ConversationRow => ({
  ...{ id: 'c', rev: 10, title: 'Theirs', updated_at: 0, pinned: false, archived: false },
  ...{ read_rev: 0, result_rev: 0, activity: 'idle', ...fields },
});

describe('a conversation with an outbox', () => {
  const listed = withRow(blank, row(), 'e');

  it('shows its own change until that is confirmed, and then a later one from elsewhere', () => {
    const renamed = withChange(listed, { title: 'Here' });
    const overtaken = withRow(renamed, row({ rev: 12, title: 'Later', pinned: true }), 'e');
    expect([overtaken.title, overtaken.pinned]).toEqual(['Here', true]);
    expect(isNewer({ rev: 11 }, 'e', overtaken)).toBeFalse();
    expect(withRow({ ...overtaken, outbox: undefined }, overtaken.listed!, 'e').title).toBe(
      'Later',
    );
  });

  it('keeps a field that was changed again while it was being sent', () => {
    expect(withoutSent({ title: 'Two', pinned: true }, { title: 'One', pinned: true })).toEqual({
      title: 'Two',
    });
    expect(withoutSent({ pinned: true }, { pinned: true })).toBeUndefined();
  });

  it('stays read when the list catches up with a result that was read from its stream', () => {
    const read = asRead({ ...listed, heardRev: 20, unread: true });
    expect(withRow(read, row({ rev: 20, result_rev: 20 }), 'e').unread).toBeFalse();
    expect(withRow(read, row({ rev: 30, result_rev: 30 }), 'e').unread).toBeTrue();
  });

  it('takes an older row from a new epoch, as after a restored backup', () => {
    expect([isNewer({ rev: 5 }, 'e', listed), isNewer({ rev: 5 }, 'next', listed)]).toEqual([
      false,
      true,
    ]);
    expect(withRow({ ...listed, heardRev: 20 }, row({ rev: 5 }), 'next').unread).toBeFalse();
  });
});

describe('arranging messages', () => {
  const kinds = fc.array(fc.constantFrom('placed', 'local', 'pending'), {
    minLength: 1,
    maxLength: 30,
  });

  it('keeps their order, with the pending ones last, and changes nothing the second time', async () => {
    const property = fc.property(kinds, fc.constantFrom(1, 1.8e12), (all, firstOrder) => {
      const ids = all.map((kind, at) => `${kind} ${at}`);
      const isPending = (id: string) => id.startsWith('pending');
      const orders = new Map(
        ids.filter((id) => id.startsWith('placed')).map((id, at) => [id, firstOrder + at]),
      );
      fc.pre(orders.size > 0);
      const messages = ids.flatMap((id, at) => [
        { id, ordinal: at + 1 },
        ...(isPending(id) ? [] : [{ id: `${id}:reply`, ordinal: at + 1.5 }]),
      ]);
      const ordinals = arrange(messages, orders, isPending);
      const arranged = messages
        .map(({ id }) => ({ id, ordinal: ordinals.get(id)! }))
        .sort((a, b) => a.ordinal - b.ordinal);
      const before = messages.map(({ id }) => id);
      expect(arranged.map(({ id }) => id)).toEqual([
        ...before.filter((id) => !isPending(id)),
        ...before.filter(isPending),
      ]);
      expect(new Set(ordinals.values()).size).toBe(ordinals.size);
      expect(arrange(arranged, orders, isPending)).toEqual(ordinals);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe('merging a page of tasks', () => {
  const task = (fields: Partial<TaskRow> = {}): TaskRow => ({
    ...{ task_id: 't', request_id: 'r', rev: 1, order: 100, origin: 'user', status: 'running' },
    ...{ started: true, created_at: 0, text: 'Work', attachments: [], ...fields },
  });
  const done = task({ status: 'completed', events: [{ type: 'end', text: 'Done' }] });
  const asked: MessageOutline = {
    id: 'r',
    role: 'user',
    ordinal: 100,
    serverOrder: 100,
    taskId: 't',
  };
  const pending = followedTask({
    serverId: 's',
    conversationId: 'c',
    requestId: 'r',
    taskId: 't',
    ordinal: 100,
  });
  const merge = (
    messages: MessageOutline[],
    rows: TaskRow[],
    tasks = [] as (typeof pending)[],
    follow = true,
  ) => {
    const work = {
      tasks: new Map(tasks.map((each) => [each.requestId, each])),
      streams: new Map(),
    };
    return mergeTasks({ conversation: blank, messages, work }, rows, follow);
  };
  const storesReply = ({ statements }: ReturnType<typeof merge>) =>
    statements.some(({ values }) => values.includes('r:reply') && values.includes('Done'));

  it('follows an unfinished task only on screen, also from what an earlier page left', () => {
    expect(merge([], [task()], [], false).followed).toEqual([]);
    expect(merge([], [task()]).followed.map(({ taskId }) => taskId)).toEqual(['t']);
    expect(merge([asked], []).followed.map(({ taskId }) => taskId)).toEqual(['t']);
  });

  it('never reopens a settled request', () => {
    const reply = { id: 'r:reply', role: 'assistant', ordinal: 100.5 } as const;
    expect(merge([asked, reply], [task()]).statements).toEqual([]);
    expect(merge([{ ...asked, outcome: { kind: 'stopped' } }], [task()]).statements).toEqual([]);
    expect(merge([asked, reply], [done]).statements).toEqual([]);
  });

  it('leaves a row that owes a Stop to its own stream', () => {
    expect(merge([asked], [done], [{ ...pending, stopped: true }]).statements).toEqual([]);
  });

  it('tells a refused message that it did arrive', () => {
    const refused = {
      ...pending,
      taskId: undefined,
      state: 'in_doubt',
      refusal: { status: 403 },
    } as const;
    expect(merge([asked], [task()], [refused]).arrived).toEqual([
      jasmine.objectContaining({ taskId: 't', state: 'accepted', refusal: undefined }),
    ]);
  });

  it('stores the reply to a message that was given up on, but not to one that was in conflict', () => {
    expect(storesReply(merge([{ ...asked, outcome: { kind: 'discarded' } }], [done]))).toBeTrue();
    const conflict = { kind: 'failed', error: '', code: 'request_conflict' } as const;
    expect(storesReply(merge([{ ...asked, outcome: conflict }], [done]))).toBeFalse();
  });

  it('does not follow a request whose id names another stream', () => {
    const others = [{ ...pending, serverId: 'other', conversationId: 'theirs' }];
    expect(merge([], [task()], others).followed).toEqual([]);
    expect(merge([], [task({ request_id: '*' })]).followed).toEqual([]);
  });
});
