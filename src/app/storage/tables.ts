import type { AgentOptions } from '../../protocol/agent-options';
import type { Tool } from '../../protocol/task-events';
import type { Attachment } from '../stream-host/definitions';
import type { Position } from '../stream-host/journal-entry';
import type { LineComment } from './line-comment';
import type { PendingTask, StoredSession } from './pending';
import type { Conversation, DraftStart, Message, Server } from './records';
import { Table } from './table';

/** What is in a conversation's composer. */
export interface Draft {
  readonly conversationId: string;
  readonly text: string;
  readonly attachments: readonly Attachment[];
  readonly comments?: readonly LineComment[];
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
  gatewayId: 'plain',
  movesFrom: 'plain',
});

export const POSITIONS = new Table<Position & { serverId: string }>(
  'journal_positions',
  ['serverId'],
  { serverId: 'plain', epoch: 'plain', seq: 'plain' },
);

/** How far an account's list of conversations has been read. */
export interface ListPosition {
  readonly serverId: string;
  readonly epoch: string;
  readonly rev: number;
}

export const LIST_POSITIONS = new Table<ListPosition>('list_positions', ['serverId'], {
  serverId: 'plain',
  epoch: 'plain',
  rev: 'plain',
});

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
  worktree: 'flag',
  takesImages: 'flag',
  sessionId: 'plain',
  parentSessionId: 'plain',
  phase: 'plain',
  hasEarlier: 'flag',
  archived: 'flag',
  settings: 'json',
  report: 'json',
  remoteId: 'plain',
  remoteParent: 'plain',
  spawnedBy: 'plain',
  listed: 'json',
  outbox: 'json',
  owesDelete: 'flag',
  gone: 'flag',
  heardRev: 'plain',
  tasksRev: 'plain',
  lowestOrder: 'plain',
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
  taskId: 'plain',
  serverOrder: 'plain',
  origin: 'plain',
  steeredInto: 'plain',
});

export const TOOL_BODIES = new Table<{
  conversationId: string;
  taskId: string;
  toolId: string;
  tool: Tool;
}>('tool_bodies', ['conversationId', 'taskId', 'toolId'], {
  conversationId: 'plain',
  taskId: 'plain',
  toolId: 'plain',
  tool: 'json',
});

/** A server's answer about a conversation's changes or files: JSON in `body`, or bytes that the host holds. */
export interface KeptRead {
  readonly conversationId: string;
  readonly route: string;
  readonly size: number;
  readonly fileId?: string;
  readonly body?: string;
}

export const KEPT_READS = new Table<KeptRead>('kept_reads', ['conversationId', 'route'], {
  conversationId: 'plain',
  route: 'plain',
  size: 'plain',
  fileId: 'plain',
  body: 'plain',
});

export const AGENT_OPTIONS = new Table<{
  serverId: string;
  agent: string;
  folder: string;
  options: AgentOptions;
}>('agent_options', ['serverId', 'agent', 'folder'], {
  serverId: 'plain',
  agent: 'plain',
  folder: 'plain',
  options: 'json',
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
    frozen: 'json',
    descendants: 'flag',
    report: 'json',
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
  comments: 'json',
  start: 'json',
});
