import type { ReplyPart } from '../../storage/reply-part';
import { askOf } from '../reply/asks';

/** Something that a user who is not watching would want to hear of. */
export interface Milestone {
  readonly kind: 'finished' | 'cut_off' | 'failed' | 'stopped' | 'asking';
  /** Absent if this device does not have the conversation. */
  readonly conversationId?: string;
  /** The id of the ask or the request, by which a push of the same news is recognised. */
  readonly key?: string;
  /** The reply, the error or the question. */
  readonly text: string;
}

/** A milestone for each ask that has opened between two states of a reply. */
export function newAsks(
  conversationId: string | undefined,
  before: readonly ReplyPart[],
  after: readonly ReplyPart[],
): Milestone[] {
  return after.flatMap((part) =>
    part.kind === 'ask' && part.status === 'open' && !askOf(before, part.id)
      ? { kind: 'asking', conversationId, key: part.id, text: part.questions[0]?.title ?? '' }
      : [],
  );
}
