import { asRead, updateOf, withShownFields } from '../../storage/conversation-state';
import type { Statement } from '../../storage/database';
import { replyId, type Conversation } from '../../storage/records';
import { MESSAGES } from '../../storage/tables';
import { storedParts, textOf } from '../reply/reply';
import type { Post } from './fold-task';

/** The code of a message that was not run because its conversation had been deleted. */
export const CONVERSATION_DELETED = 'conversation_deleted';

/** A reply sits halfway between its message and the next. */
export const REPLY_STEP = 0.5;

type Result = Pick<
  Post,
  'requestId' | 'conversationId' | 'ordinal' | 'taskId' | 'draft' | 'ending'
>;

/** Stores a completed task's reply. A message that steered another task has none of its own. */
export function replyStatements(result: Result, createdAt: number): Statement[] {
  const { requestId: id, conversationId, ordinal, taskId, draft, ending } = result;
  if (ending?.kind !== 'completed') return [];
  const { steeredInto } = ending;
  if (steeredInto) return [MESSAGES.update({ conversationId, id, steeredInto })];
  const content = { text: textOf(draft), parts: storedParts(draft), attachments: [] };
  const place = { id: replyId(id), conversationId, ordinal: ordinal + REPLY_STEP };
  return [MESSAGES.insert({ ...place, ...content, role: 'assistant', taskId, createdAt })];
}

/** Whether an ending is a result to read. What the user caused, or has already heard of, is not. */
export function isResult({ ending }: Pick<Post, 'ending'>): boolean {
  if (ending?.kind === 'completed') return !ending.steeredInto;
  return ending?.kind === 'failed' && ending.code !== 'skipped';
}

/** What a task's end changes in its conversation. `seen` is true if that is on screen. */
export function conversationStatements(
  task: Post,
  before: Conversation,
  seen: boolean,
): Statement[] {
  const { ending, endRev: heardRev } = task;
  const report = task.report ? { ...before.report, ...task.report } : before.report;
  const deleted = ending?.kind === 'failed' && ending.code === CONVERSATION_DELETED;
  const after = { ...before, report, gone: deleted || before.gone };
  const alreadyListed = heardRev !== undefined && heardRev <= (before.listed?.rev ?? 0);
  if (!isResult(task) || alreadyListed) return updateOf(before, after);
  const bumped = withShownFields({ ...after, updatedAt: Date.now(), unread: true, heardRev });
  return updateOf(before, seen ? asRead(bumped) : bumped);
}
