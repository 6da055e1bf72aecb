import type { TaskPage, TaskRow } from '../../src/protocol/conversation-api.ts';
import { Pacer } from '../pacer.ts';
import type { Conversation } from '../store/conversations.ts';
import type { Store } from '../store/store.ts';
import { parseEvent, type GatewayEvent, type Task } from '../store/tasks.ts';
import { keepEnds } from '../text/shorten.ts';
import { CompactView } from './views.ts';

const PAGE_BYTES = 256 * 1024;
/** More tasks than can fit in a page. */
const CANDIDATES = 1000;
/** A passage of thinking keeps this much of each end, and less once its task has had its share. */
const THINKING = { endChars: 1000, taskChars: 20_000, laterEndChars: 60 };

export interface PageQuery {
  readonly since?: number;
  readonly before?: number;
}

/**
 * A page of a conversation's tasks, as JSON. Its rows and its revision are read together, at the
 * start. A finished task's events never change, so they can be read a little at a time after that.
 */
export async function taskPage(
  store: Store,
  { id, user }: Conversation,
  { since, before }: PageQuery,
): Promise<string> {
  const { tasks, revisions } = store;
  const rev = revisions.current(user);
  const unfinished = since === undefined && before === undefined ? tasks.queueOf(id) : [];
  const candidates =
    since === undefined
      ? tasks.above(id, before, CANDIDATES + 1)
      : tasks.changedSince(id, since, CANDIDATES + 1);

  const pacer = new Pacer();
  const rows: string[] = [];
  let bytes = 0;
  for (const task of candidates.slice(0, CANDIDATES)) {
    const row = await rowOf(store, task, pacer);
    rows.push(row);
    if ((bytes += Buffer.byteLength(row)) >= PAGE_BYTES) break;
  }
  const more = rows.length < candidates.length;
  const last = candidates[rows.length - 1];
  if (since !== undefined) return pageOf(rows, { rev: more && last ? last.rev : rev, more });

  for (const task of unfinished.toReversed()) {
    if (last && task.position < last.position) rows.push(await rowOf(store, task, pacer));
  }
  return pageOf(rows.reverse(), { rev, more, before: last?.position });
}

/** A task's status on the wire, where an open ask makes it `waiting`. */
export function statusOf({ status, openAsks }: Task): TaskRow['status'] {
  return status === 'running' && openAsks > 0 ? 'waiting' : status;
}

function pageOf(rows: readonly string[], fields: Omit<TaskPage, 'tasks'>): string {
  return withList(fields, 'tasks', rows);
}

/** Adds a list whose items are JSON already, so that no large object is ever serialised at once. */
function withList(fields: object, name: string, items: readonly string[]): string {
  return `${JSON.stringify(fields).slice(0, -1)},"${name}":[${items.join()}]}`;
}

async function rowOf(store: Store, task: Task, pacer: Pacer): Promise<string> {
  await pacer.pause();
  const { text, attachments } = store.tasks.content(task);
  const row: TaskRow = {
    task_id: task.id,
    request_id: task.requestId,
    rev: task.rev,
    order: task.position,
    origin: task.origin,
    status: statusOf(task),
    started: task.started === 1,
    created_at: task.createdAt,
    text,
    attachments: attachments.flatMap((id) => store.attachments.describe(task.user, id) ?? []),
  };
  if (task.endedAt === null) return JSON.stringify(row);
  return withList(row, 'events', await eventsOf(store, task, pacer));
}

async function eventsOf(store: Store, task: Task, pacer: Pacer): Promise<string[]> {
  const view = new CompactView(store, task);
  const events: string[] = [];
  let reply = '';
  let thinkingChars = 0;
  const shorten = (event: GatewayEvent): GatewayEvent => {
    if (event.type === 'delta') reply += event.text;
    if (event.type === 'thinking') {
      const { endChars, taskChars, laterEndChars } = THINKING;
      event.text = keepEnds(event.text, thinkingChars < taskChars ? endChars : laterEndChars);
      thinkingChars += event.text.length;
    }
    // The deltas already hold the reply.
    const repeats = (event.type === 'end' || event.type === 'error') && event.text === reply;
    return repeats && reply ? { ...event, text: undefined } : event;
  };
  for (const logged of store.events.after(task, 0)) {
    for (const event of view.take(logged)) events.push(JSON.stringify(shorten(parseEvent(event))));
    await pacer.pause();
  }
  return events;
}
