import { replyId, type Message } from '../../storage/records';
import type { Sharing } from '../engine/protocol-adapter';
import type { LiveConversation, SharedView, TaskView } from '../engine/task-view';
import { partsOf } from '../reply/reply';
import type { FollowUp, TimelineItem } from './timeline-item';

/** A conversation as its page shows it. */
export interface Timeline {
  readonly items: readonly TimelineItem[];
  readonly followUps: readonly FollowUp[];
  /** What Stop would stop. */
  readonly current?: TaskView;
  readonly shared?: SharedView;
}

const itemByMessage = new WeakMap<Message, TimelineItem>();

/** The same object each time, so that a delta costs nothing for the messages above it. */
function itemOf(message: Message): TimelineItem {
  const key = message.id;
  const item =
    itemByMessage.get(message) ??
    (message.role === 'user'
      ? { kind: 'user', key, message }
      : { kind: 'reply', key, message, parts: partsOf(message) });
  itemByMessage.set(message, item);
  return item;
}

const endingByMessage = new WeakMap<Message, TimelineItem[]>();

/** The lines that end a user's message's round, after whatever steps of the reply were stored. */
function endingOf(message: Message): TimelineItem[] {
  let items = endingByMessage.get(message);
  if (items) return items;
  const { id, outcome, late } = message;
  items = [];
  if (outcome) items.push({ kind: 'outcome', key: `${id}:outcome`, message, outcome });
  if (late) items.push({ kind: 'late', key: `${id}:late`, late });
  endingByMessage.set(message, items);
  return items;
}

/** Merges the stored messages with the unfinished work. Nothing that is stored is also shown live. */
export function timelineOf(
  messages: readonly Message[],
  { tasks, shared }: LiveConversation,
  sharing?: Sharing,
): Timeline {
  const isSettled = (requestId = ''): boolean =>
    messages.some(
      ({ id, outcome, steeredInto }) =>
        id === replyId(requestId) || (id === requestId && (outcome ?? steeredInto)),
    );
  const liveItems = (key: string, task: TaskView): TimelineItem[] => {
    const parts = shared && sharing ? sharing.withoutStored(task.parts, messages) : task.parts;
    const status: TimelineItem = { kind: 'status', key: `${key}:status`, task };
    return parts.length ? [{ kind: 'reply', key: replyId(key), parts, task }, status] : [status];
  };

  const own = tasks.filter(({ stream, treeStop }) => !treeStop && !isSettled(stream));
  const ownTask = (requestId?: string): TaskView | undefined =>
    own.find(({ stream }) => stream === requestId);
  const run = shared?.run;
  const isOwnRun = own.some(({ parts }) => parts === run?.parts);
  /** A run that another device began. While it lasts, every message from here waits behind it. */
  const foreign = isOwnRun || isSettled(run?.requestId) ? undefined : run;
  const ahead = foreign?.progress === 'finishing' ? undefined : foreign;
  const waits = (task: TaskView): boolean =>
    task !== (ahead ?? own[0]) && ['unsent', 'unconfirmed', 'accepted'].includes(task.progress);

  const items: TimelineItem[] = [];
  const followUps: FollowUp[] = [];
  const afterStored: TimelineItem[] = [];
  let ending: TimelineItem[] = [];
  for (const message of messages) {
    // It is shown at its place inside the reply that took it in.
    if (message.steeredInto) continue;
    const task = ownTask(message.id);
    if (message.role === 'user') {
      items.push(...ending);
      ending = endingOf(message);
    }
    if (!task) items.push(itemOf(message));
    else if (waits(task)) followUps.push({ message, task });
    else if (!shared) items.push(itemOf(message), ...liveItems(message.id, task));
    else {
      // A shared run may have stored steps already, and the rest of it follows them.
      (message.remoteId === undefined ? afterStored : items).push(itemOf(message));
      afterStored.push(...liveItems(message.id, task));
    }
  }
  items.push(...ending);
  if (foreign) {
    // Mao can run a queued text under the id of one of our messages, and keys must differ.
    const { requestId = 'run' } = foreign;
    items.push(...liveItems(ownTask(requestId) ? 'run' : requestId, foreign));
  }
  const current =
    ahead ?? own.find(({ progress, stopping }) => progress !== 'finishing' && !stopping) ?? own[0];
  return { items: [...items, ...afterStored], followUps, current, shared };
}
