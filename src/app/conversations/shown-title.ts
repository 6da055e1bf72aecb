import type { Conversation } from '../storage/records';

/** A conversation's title, or what stands in for it. */
export function shownTitle(conversation?: Conversation): string {
  if (conversation?.title) return conversation.title;
  return conversation?.gone ? $localize`Deleted conversation` : $localize`New chat`;
}
