import { randomUUID } from 'node:crypto';
import { SearchResults } from '../../../src/protocol/conversation-api.ts';
import { Identity } from '../../../src/protocol/task-api.ts';
import { listSince, ownRow, tasksPage } from './conversation-reads.ts';
import { expect, needsAgent, rises, type Probe } from './probe.ts';

/** Reading a conversation, and following its tasks. On a sound server these run nothing. */
export const READING: readonly Probe[] = [
  {
    name: 'GET /conversations lists it, by rising `rev`',
    essential: true,
    async test(trial) {
      const row = await ownRow(trial);
      expect(row.result_rev > row.read_rev, 'a reply that nobody has read is not unread');
      expect(row.activity === 'idle', `nothing runs in it, but it is \`${row.activity}\``);
      const later = await listSince(trial, row.rev - 1);
      expect(later.row, '`since` leaves out a row that changed after it');
      await listSince(trial, later.rev);
    },
  },
  {
    name: 'GET /conversations/:id/tasks has each task once, with its events',
    async test(trial) {
      const { tasks } = await tasksPage(trial);
      for (const { message, stream } of trial.completed) {
        const [row, twin] = tasks.filter(({ request_id }) => request_id === message.request_id);
        expect(row && !twin, row ? 'a task is there twice' : 'a task is missing');
        expect(row.task_id === stream.taskId, 'a task has another `task_id` than in its `ack`');
        expect(row.text === message.text, 'a task’s `text` is not its message');
        expect(row.status === 'completed' && row.started, 'a completed task is not shown as such');
        expect(row.events?.at(-1)?.type === 'end', 'a completed task’s `events` lack its `end`');
      }
      const ids = trial.completed.map(({ message }) => message.request_id);
      const rows = ids.flatMap((id) => tasks.filter(({ request_id }) => request_id === id));
      expect(rises(rows.map(({ order }) => order)), 'a later task has no higher `order`');
      expect(rises(rows.map(({ rev }) => rev)), 'a later task has no higher `rev`');
    },
  },
  {
    name: 'Its tasks are paged by `before` and by `since`',
    async test(trial) {
      const { tasks, rev } = await tasksPage(trial);
      const newest = Math.max(...tasks.map(({ order }) => order));
      const older = (await tasksPage(trial, `?before=${newest}`)).tasks;
      expect(older.length === tasks.length - 1, '`before` does not give just the older tasks');
      const earliest = Math.min(...tasks.map((task) => task.rev));
      const changed = (await tasksPage(trial, `?since=${earliest}`)).tasks.map((task) => task.rev);
      expect(changed.length === tasks.length - 1, '`since` does not give just the changed tasks');
      expect(rises(changed), '`since` does not give them by rising `rev`');
      const none = (await tasksPage(trial, `?since=${rev}`)).tasks;
      expect(none.length === 0, 'the page’s `rev`, as `since`, gives tasks that have not changed');
    },
  },
  {
    name: 'GET /tasks/:id/events is the same stream as the post’s',
    async test(trial) {
      const { stream, path } = trial.first;
      const route = `GET tasks/${path}/events` as const;
      const followed = await trial.follow(route);
      expect(followed.taskId === stream.taskId, 'its `ack` names another task');
      expect(followed.text === stream.text, 'it has other text');
      const [cursor] = followed.cursors;
      expect(cursor, 'its events have no id');
      const rest = await trial.follow(route, cursor);
      expect(!rest.cursors.includes(cursor), 'it ignores Last-Event-ID');
      await trial.remote.expectStatus(404, `GET tasks/${randomUUID()}/events`);
    },
  },
  {
    name: 'The compact view joins deltas, and shares the full view’s ids',
    async test(trial) {
      const { message, stream, path } = trial.first;
      const compact = await trial.follow(`GET tasks/${path}/events?view=compact`);
      const types = compact.events.map(({ type }) => type);
      expect(compact.text === stream.text, 'it has other text');
      expect(!types.join().includes('delta,delta'), 'neighbouring deltas are not joined');
      expect(rises(compact.cursors.map(Number)), 'its ids do not rise');
      expect(compact.cursors.at(-1) === stream.cursors.at(-1), 'it ends at another id');
      const repeat = await trial.send({ ...message, view: 'compact' });
      expect(repeat.taskId === stream.taskId, 'a repeat with `view` is another task');
    },
  },
  needsAgent('A large tool’s body is left out, and can be fetched', 'runs a tool'),
  needsAgent('Sub-agents can be followed and stopped', 'starts one'),
  {
    name: 'GET /search finds a word of a message',
    async test({ remote, marker, conversationId }) {
      const { hits } = await remote.json(SearchResults, `GET search?q=${marker}`);
      const found = hits.some(({ conversation_id }) => conversation_id === conversationId);
      expect(found, 'it has no hit in the conversation');
    },
  },
  {
    name: 'GET /me has `gateway_id`',
    without: 'a server that moves to a new address strands its conversations',
    test: async ({ remote }) =>
      expect((await remote.json(Identity, 'GET me')).gateway_id, 'it has not'),
  },
];
