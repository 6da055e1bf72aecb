import { ENDING_CODES } from '../../../protocol/task-api';
import type { Statement } from '../../storage/database';
import { SWEEP } from '../../storage/erasure';
import { replyId, type Conversation, type LateAction } from '../../storage/records';
import { CONVERSATIONS, MESSAGES, PENDING_TASKS, SESSIONS } from '../../storage/tables';
import type { LiveTask } from '../task-protocol/fold-task';
import { sessionKey, type Work } from './work-state';
import { atRest, storedParts, textOf } from '../reply/reply';

/** What takes the database from the work that it holds to the work as it is now. */
export function checkpointStatements(
  stored: Work,
  now: Work,
  conversations: Iterable<Conversation>,
  isSeen: (conversationId: string) => boolean,
): Statement[] {
  const tasks = [...now.tasks].filter(([id, task]) => stored.tasks.get(id) !== task);
  const sessions = [...now.sessions].filter(
    ([key, session]) => stored.sessions.get(key) !== session,
  );
  // Work goes on arriving for a deleted conversation until its Stop is confirmed.
  const touchesErased = [...conversations].some(
    ({ id, serverId, sessionId = NaN, erased }) =>
      erased &&
      (tasks.some(([, task]) => task.conversationId === id) ||
        sessions.some(([key]) => key === sessionKey(serverId, sessionId))),
  );
  return [
    ...tasks.flatMap(([, task]) =>
      task.ending ? settle(task, isSeen(task.conversationId)) : progress(task),
    ),
    ...sessions.map(([, session]) => SESSIONS.insert(session)),
    ...(touchesErased ? SWEEP : []),
  ];
}

/** A draft goes in together with the cursor that it covers. */
function progress({ text, attachments, ...task }: LiveTask): Statement[] {
  return [PENDING_TASKS.update(task)];
}

/** The reply goes in, or what there is of it and why, and the pending row goes out. */
function settle(task: LiveTask, seen: boolean): Statement[] {
  const { requestId, conversationId, ending, draft } = task;
  const text = textOf(draft);
  const now = Date.now();
  const statements = [PENDING_TASKS.delete({ requestId })];
  const news = { id: conversationId, updatedAt: now, unread: !seen };
  const late = lateActionOf(task);
  if (late) statements.push(MESSAGES.update({ conversationId, id: requestId, late }));
  if (ending?.kind !== 'completed') {
    // A session's repair may have stored the unfinished reply already.
    const unfinished = draft.length ? { parts: atRest(draft) } : {};
    statements.push(
      MESSAGES.update({ conversationId, id: requestId, outcome: ending, ...unfinished }),
    );
    if (ending?.kind === 'failed') statements.push(CONVERSATIONS.update(news));
  } else if (task.protocol === 'task') {
    const reply = {
      id: replyId(requestId),
      ordinal: task.ordinal + 0.5,
      text,
      parts: storedParts(draft),
    };
    statements.push(
      MESSAGES.insert({
        ...reply,
        conversationId,
        role: 'assistant',
        createdAt: now,
        attachments: [],
      }),
      CONVERSATIONS.update(news),
    );
  }
  return statements;
}

/** What the user did to stop an ended task, if that came too late. */
function lateActionOf({
  stopped,
  withdrawn,
  ending,
  state,
  protocol,
}: LiveTask): LateAction | undefined {
  if (!stopped) return undefined;
  const ranToItsEnd =
    ending?.kind === 'completed' ||
    (ending?.kind === 'failed' && !ENDING_CODES.some((code) => code === ending.code));
  if (!withdrawn) return ranToItsEnd ? 'stop' : undefined;
  // A session server accepts a message by starting it.
  const started = state === 'started' || (protocol === 'session' && state === 'accepted');
  return ranToItsEnd || started ? 'withdrawal' : undefined;
}
