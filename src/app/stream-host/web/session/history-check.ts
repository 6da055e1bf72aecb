import type { MessagePage } from '../../../../protocol/session-api';

/** What a session's history says of a message that may have gone out. */
export type HistoryCheck =
  { readonly kind: 'found'; readonly messageId: number } | { readonly kind: 'absent' | 'unclear' };

/**
 * Looks for a text among the user's messages after `afterId`, except those known to be `others`.
 * Mao gives some texts back changed, so a message that does not match may still be this one.
 */
export function checkHistory(
  { messages, hasMore }: MessagePage,
  text: string,
  afterId: number | undefined,
  others: ReadonlySet<number>,
): HistoryCheck {
  // Without a `sending` entry, the message may have gone to a session whose id was lost.
  if (afterId === undefined) return { kind: 'unclear' };
  const newer = messages.filter(
    ({ id, role }) => role === 'USER' && id > afterId && !others.has(id),
  );
  const same = newer.find(({ content }) => content.trim() === text.trim());
  if (same) return { kind: 'found', messageId: same.id };
  const complete = !hasMore || messages.some(({ id }) => id <= afterId);
  return { kind: complete && newer.length === 0 ? 'absent' : 'unclear' };
}
