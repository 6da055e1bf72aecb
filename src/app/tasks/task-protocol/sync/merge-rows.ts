import type { ConversationChange, ConversationRow } from '../../../../protocol/conversation-api';
import { withShownFields } from '../../../storage/conversation-state';
import type { Conversation } from '../../../storage/records';

/** Whether a row replaces the stored one. After a new epoch any does, since a backup may have been restored. */
export function isNewer(
  { rev }: Pick<ConversationRow, 'rev'>,
  epoch: string,
  { listed }: Conversation,
): boolean {
  return listed?.epoch !== epoch || rev > listed.rev;
}

/** A conversation with the server's row taken in. The outbox stays on top of it. */
export function withRow(
  conversation: Conversation,
  row: ConversationRow,
  epoch: string,
): Conversation {
  const { agent = conversation.agent, folder = conversation.folder } = row;
  return withShownFields({
    ...conversation,
    ...{ remoteId: row.id, remoteParent: row.parent, spawnedBy: row.spawned_by, agent, folder },
    listed: { ...row, epoch },
    updatedAt: row.updated_at,
    heardRev: (conversation.listed?.epoch ?? epoch) === epoch ? conversation.heardRev : undefined,
    gone: undefined,
  });
}

/**
 * Links a conversation from before the server kept them. The server has archived all of those, not
 * knowing which were deleted, so the device offers what it still shows.
 */
export function withOffer(conversation: Conversation, remoteId: string): Conversation {
  const { renamed, title, pinned, archived = false } = conversation;
  const offer = { archived, title: renamed ? title : undefined, pinned: pinned || undefined };
  return { ...conversation, remoteId, outbox: { offer } };
}

/** The outbox without what the server has confirmed. A field that has changed again since stays. */
export function withoutSent(
  outbox: ConversationChange = {},
  sent: ConversationChange,
): ConversationChange | undefined {
  const left = Object.entries(outbox).filter(
    ([field, value]) =>
      JSON.stringify(value) !== JSON.stringify(sent[field as keyof ConversationChange]),
  );
  return left.length ? Object.fromEntries(left) : undefined;
}
