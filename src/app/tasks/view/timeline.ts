import type { SessionState } from '../../storage/pending';
import { replyId, type Conversation, type Message } from '../../storage/records';
import type { ReplyPart } from '../../storage/reply-part';
import type { HostState } from '../../stream-host/host-state';
import { sessionKey, type Work } from '../engine/work-state';
import { partsOf } from '../reply/reply';
import { withoutStored } from '../session-protocol/session-endings';
import type { FollowUp, TaskView, TimelineItem } from '../engine/task-view';
import { viewOfSession, viewOfTask } from './views';

/** A conversation as its page shows it. */
export interface Timeline {
  readonly items: readonly TimelineItem[];
  readonly followUps: readonly FollowUp[];
  /** What Stop would stop. */
  readonly current?: TaskView;
  readonly session?: SessionState;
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
  conversation: Conversation,
  messages: readonly Message[],
  work: Work,
  host: HostState,
): Timeline {
  const { id, serverId, sessionId } = conversation;
  const session =
    sessionId === undefined ? undefined : work.sessions.get(sessionKey(serverId, sessionId));
  const isSettled = (requestId?: string): boolean =>
    messages.some(
      (each) => each.id === replyId(requestId ?? '') || (each.id === requestId && each.outcome),
    );
  const live = (key: string, task: TaskView): TimelineItem[] => {
    const parts = session ? notYetStored(task.parts, messages) : task.parts;
    const status: TimelineItem = { kind: 'status', key: `${key}:status`, task };
    return parts.length ? [{ kind: 'reply', key: replyId(key), parts, task }, status] : [status];
  };

  const own = new Map<string, TaskView>();
  for (const task of work.tasks.values()) {
    if (task.conversationId === id && !isSettled(task.requestId))
      own.set(task.requestId, viewOfTask(task, work, host));
  }
  const executionId = session?.run?.executionId;
  const ownRun = [...own.values()].some(({ parts }) => parts === session?.run?.parts);
  const foreign =
    session && !ownRun && !isSettled(executionId) ? viewOfSession(session, host) : undefined;
  const ahead = foreign?.progress === 'finishing' ? undefined : foreign;
  const [first] = own.values();
  const waits = (task: TaskView): boolean =>
    (ahead !== undefined || task !== first) &&
    ['unsent', 'unconfirmed', 'accepted'].includes(task.progress);

  const items: TimelineItem[] = [];
  const followUps: FollowUp[] = [];
  const last: TimelineItem[] = [];
  let ending: TimelineItem[] = [];
  for (const message of messages) {
    const task = own.get(message.id);
    if (message.role === 'user') {
      items.push(...ending);
      ending = endingOf(message);
    }
    if (!task) items.push(itemOf(message));
    else if (waits(task)) followUps.push({ message, task });
    else if (!session) items.push(itemOf(message), ...live(message.id, task));
    else {
      // A session's run may have stored steps already, and the rest follows them.
      (message.remoteId === undefined ? last : items).push(itemOf(message));
      last.push(...live(message.id, task));
    }
  }
  items.push(...ending);
  if (foreign)
    items.push(...live(executionId && !own.has(executionId) ? executionId : 'run', foreign));
  const current =
    ahead ??
    [...own.values()].find(({ progress, stopping }) => progress !== 'finishing' && !stopping) ??
    first;
  return { items: [...items, ...last], followUps, current, session };
}

/** A session's provisional parts, without those that REST has delivered for the same round. */
function notYetStored(
  parts: readonly ReplyPart[],
  messages: readonly Message[],
): readonly ReplyPart[] {
  const round = messages.slice(
    messages.findLastIndex(({ role, remoteId }) => role === 'user' && remoteId !== undefined) + 1,
  );
  return withoutStored(
    parts,
    round.filter(({ role }) => role === 'assistant'),
  );
}
