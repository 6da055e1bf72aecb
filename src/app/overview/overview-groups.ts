import type { ConversationView } from '../tasks/view/conversation-view';

/** The parts of the overview, in the order that they are shown. */
export const GROUPS = ['asking', 'failed', 'finished', 'running'] as const;
export type Group = (typeof GROUPS)[number];

/** `endedBadly` is for a server that does not say how a conversation's last task ended. */
export function groupOf(
  { activity, lastRun, conversation }: ConversationView,
  endedBadly = false,
): Group {
  if (activity === 'asking') return 'asking';
  if (activity === 'needs_attention') return 'failed';
  if (activity !== 'idle' || !conversation.unread) return 'running';
  return lastRun === 'failed' || endedBadly ? 'failed' : 'finished';
}

/** The conversation that holds a view's ask: its own, unless that is a sub-agent's. */
export function askerOf(view: ConversationView): ConversationView {
  const child = view.subagents.find(({ activity }) => activity === 'asking');
  return child ? askerOf(child) : view;
}
