import type { Conversation } from '../../storage/records';

/** What a conversation's mark in the list says, most urgent first. */
export type Activity = 'asking' | 'needs_attention' | 'unsent' | 'unconfirmed' | 'running' | 'idle';

export interface ConversationView {
  readonly conversation: Conversation;
  /** Its own, or its most urgent sub-agent's. */
  readonly activity: Activity;
  /** How its last run on a session server ended. */
  readonly lastRun?: 'completed' | 'failed' | 'cancelled';
  readonly subagents: readonly ConversationView[];
}
