import { ENDING_CODES } from '../../../protocol/task-api';
import type { Statement } from '../../storage/database';
import { SWEEP } from '../../storage/erasure';
import { WITHDRAWN, type Conversation, type LateAction } from '../../storage/records';
import { CONVERSATIONS, MESSAGES, PENDING_TASKS } from '../../storage/tables';
import { atRest } from '../reply/reply';
import type { Adapters } from './protocol-adapter';
import type { LiveTask, Work } from './work-state';

interface Context {
  readonly adapters: Adapters;
  readonly conversations: Iterable<Conversation>;
  isSeen(conversationId: string): boolean;
}

/** What takes the database from the work that it holds to the work as it is now. */
export function checkpointStatements(
  stored: Work,
  now: Work,
  { adapters, conversations, isSeen }: Context,
): Statement[] {
  const tasks = changedSince(stored.tasks, now.tasks);
  const streams = changedSince(stored.streams, now.streams);
  // Work goes on arriving for an erased conversation until its Stop is confirmed.
  const touchesErased = [...conversations].some(
    (each) =>
      each.erased &&
      (tasks.some(({ conversationId }) => conversationId === each.id) ||
        streams.some((stream) => stream === adapters.streamOf(each, now))),
  );
  return [
    ...tasks.flatMap((task) =>
      task.ending
        ? adapters.of(task).resultStatements(task, isSeen(task.conversationId))
        : draftStatements(task),
    ),
    ...streams.flatMap((stream) => adapters.of(stream).sharing?.store(stream) ?? []),
    ...(touchesErased ? SWEEP : []),
  ];
}

function changedSince<T>(before: ReadonlyMap<string, T>, now: ReadonlyMap<string, T>): T[] {
  return [...now].flatMap(([key, value]) => (before.get(key) === value ? [] : [value]));
}

/** A draft is stored together with the cursor that it covers. */
function draftStatements({ text, attachments, ...task }: LiveTask): Statement[] {
  return [PENDING_TASKS.update(task)];
}

/** Removes an ended task's pending row. If it has no whole reply, stores what there is, and why. */
export function endStatements(task: LiveTask, started: boolean): Statement[] {
  const { requestId: id, conversationId, ending, draft } = task;
  const statements = [PENDING_TASKS.delete({ requestId: id })];
  const late = lateActionOf(task, started);
  if (late) statements.push(MESSAGES.update({ conversationId, id, late }));
  if (ending?.kind === 'completed') return statements;
  // A repair may have stored the unfinished reply already, and an empty draft must not erase it.
  const unfinished = draft.length ? { parts: atRest(draft) } : {};
  const neverRan = ending?.kind === 'stopped' && task.withdrawn && !late;
  const outcome = neverRan ? WITHDRAWN : ending;
  return [...statements, MESSAGES.update({ conversationId, id, outcome, ...unfinished })];
}

/** Moves a conversation that has a new result to the top of the list. */
export function bumpConversation(id: string, seen: boolean): Statement {
  return CONVERSATIONS.update({ id, updatedAt: Date.now(), unread: !seen });
}

/** What the user did to stop an ended task, if that came too late. */
function lateActionOf(
  { stopped, withdrawn, ending }: LiveTask,
  started: boolean,
): LateAction | undefined {
  if (!stopped) return undefined;
  const ranToItsEnd =
    ending?.kind === 'completed' ||
    (ending?.kind === 'failed' && !ENDING_CODES.some((code) => code === ending.code));
  if (!withdrawn) return ranToItsEnd ? 'stop' : undefined;
  return ranToItsEnd || started ? 'withdrawal' : undefined;
}
