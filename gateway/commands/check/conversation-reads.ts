import * as z from 'zod/mini';
import {
  ListedConversation,
  TaskRow,
  type ConversationRow,
} from '../../../src/protocol/conversation-api.ts';
import { expect, rises } from './probe.ts';
import type { Trial } from './trial.ts';

// The app drops a row that it cannot read. The check must not, so it has page schemas of its own.
const page = { rev: z.number(), more: z.boolean() };
const ListPage = z.object({
  ...page,
  conversations: z.array(ListedConversation),
  epoch: z.string(),
});
const TasksPage = z.object({ ...page, tasks: z.array(TaskRow), before: z.nullish(z.number()) });

const PAGE_ROWS = 500;

/** One answer of the list, which must keep to the rules of revisions. */
export async function listPage(
  { remote }: Trial,
  since: number,
  waitSeconds = 0,
): Promise<z.infer<typeof ListPage>> {
  const answer = await remote.json(
    ListPage,
    `GET conversations?since=${since}&wait=${waitSeconds}`,
  );
  const revs = answer.conversations.map(({ rev }) => rev);
  expect(revs.length <= PAGE_ROWS, `a page has ${revs.length} rows`);
  expect(rises(revs), 'the rows are not in the order of a rising `rev`');
  expect(rises([since, ...revs]), 'it lists a row whose `rev` is not above `since`');
  expect(answer.rev >= (revs.at(-1) ?? 0), 'the page’s `rev` is below that of its last row');
  expect(!answer.more || answer.rev > since, 'it has `more`, but its `rev` has not risen');
  return answer;
}

/** Reads the list to its end. `row` is the check's own conversation, if it changed after `since`. */
export async function listSince(
  trial: Trial,
  since: number,
): Promise<{ row?: ListedConversation; rev: number }> {
  let row: ListedConversation | undefined;
  for (let rev = since; ;) {
    const answer = await listPage(trial, rev);
    row = answer.conversations.find(({ id }) => id === trial.conversationId) ?? row;
    rev = answer.rev;
    if (!answer.more) return { row, rev };
  }
}

/** The check's own conversation, as the list has it. */
export async function ownRow(trial: Trial): Promise<ConversationRow> {
  const { row } = await listSince(trial, 0);
  expect(row && !row.deleted, 'the conversation is not in the list');
  return row;
}

export function tasksPage(trial: Trial, query = ''): Promise<z.infer<typeof TasksPage>> {
  return trial.remote.json(TasksPage, `GET conversations/${trial.conversationId}/tasks${query}`);
}
