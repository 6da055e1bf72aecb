import type { SettingValues } from '../../../protocol/agent-options';
import { updateOf, withChange } from '../../storage/conversation-state';
import type { Statement } from '../../storage/database';
import type { PendingTask } from '../../storage/pending';
import type { Conversation } from '../../storage/records';
import { CONVERSATIONS, MESSAGES, PENDING_TASKS } from '../../storage/tables';

/** Stores a new message with its pending row, and brings its conversation to the top of the list. */
export function messageStatements(
  conversation: Conversation,
  task: PendingTask,
  settings: SettingValues | undefined = conversation.settings,
): Statement[] {
  const { requestId: id, conversationId, ordinal, text, attachments, createdAt } = task;
  const shown = conversation.archived
    ? withChange(conversation, { archived: false })
    : conversation;
  const message = { id, conversationId, ordinal, text, attachments, createdAt };
  return [
    CONVERSATIONS.insert(conversation, 'IGNORE'),
    ...updateOf(conversation, { ...shown, settings, updatedAt: createdAt, deleted: false }),
    // After a failed checkpoint, the server's copy of a typed message may have been stored first.
    MESSAGES.insert({ ...message, role: 'user', parts: [] }, 'IGNORE'),
    PENDING_TASKS.insert(task),
  ];
}
