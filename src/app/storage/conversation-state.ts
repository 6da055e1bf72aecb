import type { ConversationChange } from '../../protocol/conversation-api';
import type { Statement } from './database';
import type { Conversation } from './records';
import { CONVERSATIONS } from './tables';

/** What takes a stored conversation from one state to another. Empty if they are the same. */
export function updateOf(before: Conversation, after: Conversation): Statement[] {
  const changed = (Object.keys({ ...before, ...after }) as (keyof Conversation)[])
    .filter((field) => JSON.stringify(before[field]) !== JSON.stringify(after[field]))
    .map((field) => [field, after[field]]);
  return changed.length
    ? [CONVERSATIONS.update({ ...Object.fromEntries(changed), id: before.id })]
    : [];
}

export function isSubagent({ parentSessionId, remoteParent }: Conversation): boolean {
  return parentSessionId !== undefined || remoteParent !== undefined;
}

/** The revision of the newest result that this device knows of. */
function resultRevOf({ listed, heardRev = 0 }: Conversation): number {
  return heardRev > (listed?.rev ?? 0) ? heardRev : (listed?.result_rev ?? 0);
}

/** Works out the fields that screens read: the server's row, with the outbox over it. */
export function withShownFields(conversation: Conversation): Conversation {
  const { listed, outbox = {} } = conversation;
  const changes = { ...outbox.offer, ...outbox };
  const base = listed ?? conversation;
  const settings = listed?.settings ?? conversation.settings;
  const resultRev = resultRevOf(conversation);
  const readRev = Math.max(listed?.read_rev ?? 0, outbox.read_rev ?? 0);
  return {
    ...conversation,
    title: changes.title ?? (base.title || conversation.title),
    pinned: changes.pinned ?? base.pinned,
    archived: changes.archived ?? base.archived,
    settings: changes.settings ? { ...settings, ...changes.settings } : settings,
    unread: listed || resultRev ? resultRev > readRev : conversation.unread,
  };
}

/** A conversation after the user has changed it. If a server keeps it, the change waits in the outbox. */
export function withChange(conversation: Conversation, change: ConversationChange): Conversation {
  const { outbox, remoteId } = conversation;
  const settings = change.settings ? { ...outbox?.settings, ...change.settings } : outbox?.settings;
  const changed = withShownFields({ ...conversation, outbox: { ...outbox, ...change, settings } });
  return remoteId === undefined ? { ...changed, outbox: undefined } : changed;
}

/** A conversation after the user has seen all its results. */
export function asRead(conversation: Conversation): Conversation {
  if (!conversation.unread) return conversation;
  const read = { ...conversation, unread: false };
  const read_rev = resultRevOf(conversation);
  return read_rev ? withChange(read, { read_rev }) : read;
}
