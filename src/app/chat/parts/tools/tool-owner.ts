import { replyId } from '../../../storage/records';
import type { ToolOwner } from '../../../tasks/view/tool-bodies';

const REPLY_SUFFIX = replyId('');

/** Names the task that ran a message's tools. The message is its reply, or the one that began it. */
export function toolOwnerOf(conversationId: string, messageId: string): ToolOwner {
  const isReply = messageId.endsWith(REPLY_SUFFIX);
  const requestId = isReply ? messageId.slice(0, -REPLY_SUFFIX.length) : messageId;
  return { conversationId, requestId };
}
