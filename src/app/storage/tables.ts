import type { Attachment } from '../stream-host/definitions';
import type { Position } from '../stream-host/journal-entry';
import type { PendingTask, StoredSession } from './pending';
import type { Conversation, DraftStart, Message, Server } from './records';
import { Table } from './table';

/** What is in a conversation's composer. */
export interface Draft {
  readonly conversationId: string;
  readonly text: string;
  readonly attachments: readonly Attachment[];
  /** Where it will go, if its conversation has not begun. */
  readonly start?: DraftStart;
}

export const SERVERS = new Table<Server>('servers', ['id'], {
  id: 'plain',
  baseUrl: 'plain',
  name: 'plain',
  user: 'plain',
  protocol: 'plain',
  protocols: 'json',
  features: 'json',
  agents: 'json',
  allowCleartext: 'flag',
  signedOut: 'flag',
});

export const POSITIONS = new Table<Position & { serverId: string }>(
  'journal_positions',
  ['serverId'],
  { serverId: 'plain', epoch: 'plain', seq: 'plain' },
);

export const CONVERSATIONS = new Table<Conversation>('conversations', ['id'], {
  id: 'plain',
  serverId: 'plain',
  protocol: 'plain',
  title: 'plain',
  renamed: 'flag',
  updatedAt: 'plain',
  pinned: 'flag',
  unread: 'flag',
  deleted: 'flag',
  erased: 'flag',
  agent: 'plain',
  folder: 'plain',
  agentSession: 'plain',
  takesImages: 'flag',
  sessionId: 'plain',
  parentSessionId: 'plain',
  phase: 'plain',
  hasEarlier: 'flag',
});

export const MESSAGES = new Table<Message>('messages', ['conversationId', 'id'], {
  conversationId: 'plain',
  id: 'plain',
  ordinal: 'plain',
  role: 'plain',
  createdAt: 'plain',
  remoteId: 'plain',
  outcome: 'json',
  late: 'plain',
  attachments: 'json',
  text: 'plain',
  parts: 'json',
});

export const PENDING_TASKS = new Table<PendingTask>(
  'pending_tasks',
  ['requestId'],
  {
    requestId: 'plain',
    conversationId: 'plain',
    serverId: 'plain',
    protocol: 'plain',
    ordinal: 'plain',
    text: 'plain',
    attachments: 'json',
    createdAt: 'plain',
    state: 'plain',
    taskId: 'plain',
    firstEventId: 'plain',
    lastEventId: 'plain',
    draft: 'json',
    needsSync: 'flag',
    stopped: 'flag',
    withdrawn: 'flag',
    refusal: 'json',
    answers: 'json',
    sessionId: 'plain',
    afterMessageId: 'plain',
  },
  // Only the task protocol uses these columns, but they are NOT NULL, so they need defaults.
  { needsSync: false, answers: [] },
);

export const SESSIONS = new Table<StoredSession>('sessions', ['serverId', 'sessionId'], {
  serverId: 'plain',
  sessionId: 'plain',
  run: 'json',
  lastRun: 'plain',
  nextMessageId: 'plain',
  todos: 'json',
  queue: 'json',
  activities: 'json',
  needsSync: 'plain',
  stop: 'json',
  answers: 'json',
});

export const DRAFTS = new Table<Draft>('drafts', ['conversationId'], {
  conversationId: 'plain',
  text: 'plain',
  attachments: 'json',
  start: 'json',
});
