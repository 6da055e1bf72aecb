import type { Conversation } from '../../storage/records';

/** What a conversation's mark in the list says, most urgent first. */
export type Activity = 'asking' | 'needs_attention' | 'unsent' | 'unconfirmed' | 'running' | 'idle';

export interface ConversationView {
  readonly conversation: Conversation;
  /** Its own, or its most urgent sub-agent's. */
  readonly activity: Activity;
  /** How its last run ended, where the list tells that. */
  readonly lastRun?: 'completed' | 'failed' | 'cancelled';
  /** A Stop for its sub-agents has not been confirmed yet. */
  readonly stoppingSubagents: boolean;
  readonly subagents: readonly ConversationView[];
}
