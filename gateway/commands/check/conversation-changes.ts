import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Release } from '../../../src/protocol/agent-options.ts';
import {
  ConversationRow,
  LONGEST_WAIT_SECONDS,
  SearchResults,
  Tombstone,
  type ConversationChange,
} from '../../../src/protocol/conversation-api.ts';
import { listPage, listSince, ownRow } from './conversation-reads.ts';
import { expect, type Probe } from './probe.ts';
import type { Trial } from './trial.ts';

/** How long a poll is left alone, to see that it waits. */
const QUIET_MS = 300;
const WAKE_MS = 5000;

function patch(
  { remote, conversationId }: Trial,
  body: ConversationChange,
): Promise<ConversationRow> {
  return remote.json(ConversationRow, `PATCH conversations/${conversationId}`, { body });
}

/** Polls until the check's conversation changes. The user's others may change meanwhile. */
async function pollForChange(trial: Trial, since: number): Promise<void> {
  const { conversations, rev } = await listPage(trial, since, LONGEST_WAIT_SECONDS);
  expect(conversations.length > 0, 'it answered with no rows, long before `wait` was over');
  if (!conversations.some(({ id }) => id === trial.conversationId)) await pollForChange(trial, rev);
}

/** Changing a conversation, and deleting it. On a sound server these run nothing. */
export const CHANGING: readonly Probe[] = [
  {
    name: 'PATCH /conversations/:id changes the fields that it names, under a new `rev`',
    async test(trial) {
      const before = await ownRow(trial);
      const title = 'Connection test “检查” <b>&';
      const renamed = await patch(trial, { title });
      const pinned = await patch(trial, { pinned: true });
      expect(renamed.title === title, 'its answer has another title');
      expect(pinned.pinned, 'its answer is not pinned');
      expect(pinned.title === title, 'pinning changed the title');
      expect(before.rev < renamed.rev && renamed.rev < pinned.rev, '`rev` did not rise');
      const { row } = await listSince(trial, before.rev);
      expect(row && !row.deleted && row.pinned && row.title === title, 'the list lacks the change');
    },
  },
  {
    name: 'A PATCH of an unknown conversation gets 404',
    test: ({ remote }) =>
      remote.expectStatus(404, `PATCH conversations/${randomUUID()}`, { body: { pinned: false } }),
  },
  {
    name: 'A poll waits, and a change wakes it',
    async test(trial) {
      const { wakeMs = WAKE_MS } = trial.target;
      const { rev } = await listSince(trial, 0);
      const woken = pollForChange(trial, rev).then(() => true);
      await Promise.race([woken, sleep(QUIET_MS)]);
      await patch(trial, { title: 'Connection test', pinned: false });
      const inTime = await Promise.race([woken, sleep(wakeMs, false, { ref: false })]);
      expect(inTime, `it was still waiting ${wakeMs / 1000} s after a change`);
    },
  },
  {
    name: 'A poll that names another `epoch` is answered at once',
    without: 'a device notices a restart only when its poll ends',
    async test(trial) {
      const { rev } = await listSince(trial, 0);
      const route =
        `GET conversations?since=${rev}&wait=${LONGEST_WAIT_SECONDS}&epoch=other` as const;
      await trial.remote.expectStatus(200, route, { timeoutMs: WAKE_MS });
    },
  },
  {
    name: '`read_rev` only rises',
    async test(trial) {
      const { result_rev } = await ownRow(trial);
      const read = await patch(trial, { read_rev: result_rev });
      expect(read.read_rev >= result_rev, 'it was not stored');
      const stale = await patch(trial, { read_rev: 1 });
      expect(stale.read_rev >= read.read_rev, 'an older one replaced it');
    },
  },
  {
    name: 'A message `after` an unknown or skipped one is skipped',
    async test(trial) {
      let after: string = randomUUID();
      for (const predecessor of ['unknown', 'skipped']) {
        const message = trial.message({ after });
        const { started, outcome } = await trial.send(message);
        expect(!started, `it ran after a request that was ${predecessor}`);
        expect(outcome === 'skipped', `it ended as \`${outcome}\`, not \`skipped\``);
        after = message.request_id;
      }
    },
  },
  {
    name: 'A new task unarchives',
    async test(trial) {
      expect((await patch(trial, { archived: true })).archived, 'it cannot be archived');
      await trial.send(trial.message({ after: randomUUID() }));
      expect(!(await ownRow(trial)).archived, 'it is still archived');
    },
  },
  {
    name: 'POST /conversations/:id/release',
    without: 'a conversation cannot be handed to the desk',
    async test({ remote, conversationId }) {
      await remote.json(Release, `POST conversations/${conversationId}/release`, { body: {} });
    },
  },
  {
    name: 'DELETE /conversations/:id leaves a tombstone, and can be repeated',
    essential: true,
    async test(trial) {
      const route = `DELETE conversations/${trial.conversationId}` as const;
      const { rev } = await listSince(trial, 0);
      await trial.remote.json(Tombstone, route);
      const { row } = await listSince(trial, rev);
      expect(row?.deleted, 'the list has no tombstone, so other devices would keep it');
      await trial.remote.json(Tombstone, route);
    },
  },
  {
    name: 'A deleted conversation’s text is gone',
    async test({ remote, marker, conversationId }) {
      const { hits } = await remote.json(SearchResults, `GET search?q=${marker}`);
      expect(hits.length === 0, 'search still finds it');
      const tasks = await remote.call(`GET conversations/${conversationId}/tasks`);
      expect(!(await tasks.text()).includes(marker), 'its tasks still have it');
    },
  },
  {
    name: 'A late repeat of a deleted task does not run',
    async test(trial) {
      const { message, stream } = trial.first;
      const cursor = stream.cursors.at(-1);
      const repeat = await trial.send(message, { cursor });
      expect(
        repeat.outcome === 'cancelled',
        `it ended as \`${repeat.outcome}\`, not \`cancelled\``,
      );
      expect(Number(repeat.cursors.at(-1)) > Number(cursor), 'its ending has no higher id');
    },
  },
  {
    name: 'A new message to a deleted conversation does not run',
    async test(trial) {
      const { started, outcome } = await trial.send(trial.message());
      expect(!started, 'it ran');
      expect(outcome === 'conversation_deleted', `it ended as \`${outcome}\``);
    },
  },
];
