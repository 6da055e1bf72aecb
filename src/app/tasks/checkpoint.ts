import type { Statement } from '../storage/database';
import { replyId } from '../storage/records';
import { CONVERSATIONS, MESSAGES, PENDING_TASKS, SESSIONS } from '../storage/tables';
import type { LiveTask } from './fold-task';
import type { Work } from './ledger';
import { atRest, storedParts, textOf, withoutText } from './reply';

/** What takes the database from the work that it holds to the work as it is now. */
export function checkpointStatements(
  stored: Work,
  now: Work,
  isSeen: (conversationId: string) => boolean,
): Statement[] {
  const tasks = [...now.tasks].filter(([id, task]) => stored.tasks.get(id) !== task);
  const sessions = [...now.sessions].filter(
    ([key, session]) => stored.sessions.get(key) !== session,
  );
  return [
    ...tasks.flatMap(([, task]) =>
      task.ending ? settle(task, isSeen(task.conversationId)) : progress(task),
    ),
    ...sessions.map(([, session]) => SESSIONS.insert(session)),
  ];
}

/** A draft goes in together with the cursor that it covers. */
function progress({ text, attachments, ...task }: LiveTask): Statement[] {
  return [PENDING_TASKS.update(task)];
}

/** The reply goes in, or the reason that there is none, and the pending row goes out. */
function settle(task: LiveTask, seen: boolean): Statement[] {
  const { requestId, conversationId, ending, draft } = task;
  const text = textOf(draft);
  const now = Date.now();
  const statements = [PENDING_TASKS.delete({ requestId })];
  const news = { id: conversationId, updatedAt: now, unread: !seen };
  if (ending?.kind !== 'completed') {
    const parts = atRest(withoutText(draft));
    statements.push(MESSAGES.update({ conversationId, id: requestId, outcome: ending, parts }));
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
