import { randomUUID } from 'node:crypto';
import type { SettingValues } from '../../src/protocol/agent-options.ts';
import type { Origin } from '../../src/protocol/conversation-api.ts';
import type { TaskEvent } from '../../src/protocol/task-events.ts';
import type { Attachments } from './attachments.ts';
import type { Conversations } from './conversations.ts';
import type { Database } from './database.ts';
import type { Pushes } from './pushes.ts';
import type { Revisions } from './revisions.ts';

/** A task's last event. It has a `text`, perhaps empty, if and only if the task had started. */
export type Ending = Extract<TaskEvent, { type: 'end' | 'error' }>;

/** An event in a task's log. */
export type GatewayEvent = TaskEvent;

export interface Task {
  /** Rises with each new task, across all users. */
  readonly seq: number;
  readonly id: string;
  readonly user: string;
  readonly requestId: string;
  /** Null, with `agent`, for a request that was cancelled before it arrived. */
  readonly conversationId: number | null;
  /** A hash of what was asked, to tell a repeat from a conflict. Null if that is not kept. */
  readonly fingerprint: string | null;
  readonly agent: string | null;
  readonly traceId: string;
  readonly status: 'queued' | 'running' | 'completed' | 'failed' | 'cancelled';
  /** Its tools' bodies and its files have been dropped. */
  readonly expired: 0 | 1;
  readonly createdAt: number;
  readonly endedAt: number | null;
  readonly rev: number;
  /** Its place in the conversation, which the wire calls `order`. */
  readonly position: number;
  readonly origin: Origin;
  readonly started: 0 | 1;
  readonly openAsks: number;
  /** The `seq` of the task whose sub-agent this is. */
  readonly spawnedBy: number | null;
  /** The request that must not have failed for this one to run. */
  readonly after: string | null;
}

/** Where a task stands among all of its user's. */
export type TaskPlace = Pick<Task, 'position' | 'seq'>;

/** What was asked, and how it ended. */
export interface TaskContent {
  readonly text: string;
  readonly attachments: readonly string[];
  readonly ending?: Ending;
}

export interface NewTask extends Pick<
  Task,
  'user' | 'requestId' | 'conversationId' | 'fingerprint' | 'agent' | 'traceId'
> {
  readonly text: string;
  readonly attachments: readonly string[];
  readonly settings?: SettingValues;
  readonly origin?: Origin;
  readonly spawnedBy?: number;
  readonly after?: string;
  /** By default it is the task's first revision, which puts it last. */
  readonly position?: number;
}

/** An event as it is stored and sent: `data` is JSON, without the type. */
export interface StoredEvent {
  readonly id: number;
  readonly type: string;
  readonly data: string;
}

export function parseEvent({ type, data }: StoredEvent): GatewayEvent {
  return { ...JSON.parse(data), type };
}

const COLUMNS = `seq, id, user, request_id AS requestId, conversation_id AS conversationId, fingerprint,
  agent, trace_id AS traceId, status, expired, created_at AS createdAt, ended_at AS endedAt, rev,
  position, origin, started, open_asks AS openAsks, spawned_by AS spawnedBy, after_request AS after`;
const SELECT = `SELECT ${COLUMNS} FROM tasks`;
const UNFINISHED = 'tasks INDEXED BY tasks_unfinished WHERE ended_at IS NULL';

/** Stores tasks. Each change to one takes a revision, which its conversation takes too. */
export class Tasks {
  readonly #db: Database;
  readonly #revisions: Revisions;
  readonly #conversations: Conversations;
  readonly #attachments: Attachments;
  readonly #pushes: Pushes;

  constructor(
    db: Database,
    revisions: Revisions,
    conversations: Conversations,
    attachments: Attachments,
    pushes: Pushes,
  ) {
    this.#db = db;
    this.#revisions = revisions;
    this.#conversations = conversations;
    this.#attachments = attachments;
    this.#pushes = pushes;
  }

  create(start: NewTask): Task {
    const rev = this.#revisions.next(start.user);
    const task = this.#db.get(
      `INSERT INTO tasks (id, user, request_id, conversation_id, fingerprint, agent, trace_id, rev,
         position, origin, spawned_by, after_request, settings, attachments, text, created_at, status)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'queued') RETURNING ${COLUMNS}`,
      randomUUID(),
      start.user,
      start.requestId,
      start.conversationId,
      start.fingerprint,
      start.agent,
      start.traceId,
      rev,
      start.position ?? rev,
      start.origin ?? 'user',
      start.spawnedBy ?? null,
      start.after ?? null,
      start.settings ? JSON.stringify(start.settings) : null,
      JSON.stringify(start.attachments),
      JSON.stringify(start.text),
      Date.now(),
    ) as Task;
    for (const id of start.attachments) this.#attachments.link(task, id);
    this.#conversations.noteTaskChange(task.conversationId, rev);
    return task;
  }

  /** Makes the change to a task's row that one of its events stands for, if there is one. */
  apply(task: Task, event: GatewayEvent): void {
    switch (event.type) {
      case 'typing':
        return void this.#change(task, `status = 'running', started = 1`);
      case 'ask': {
        const rev = this.#change(task, 'open_asks = open_asks + 1');
        return this.#pushes.enqueue(task, rev, event.ask_id);
      }
      case 'ask_done':
        return void this.#change(task, 'open_asks = max(open_asks - 1, 0)');
      case 'end':
      case 'error': {
        const columns = 'status = ?, ending = ?, ended_at = ?, open_asks = 0';
        const values = [statusAfter(event), JSON.stringify(event), Date.now()];
        const rev = this.#change(task, columns, ...values);
        if (!isResult(task, event)) return;
        this.#conversations.noteResult(task.conversationId, rev);
        this.#pushes.enqueue(task, rev);
      }
    }
  }

  /** Puts back a task that was marked as started, once it is certain that no agent has it. */
  requeue(task: Task): void {
    this.#change(task, `status = 'queued', started = 0`);
  }

  /** Lets a later choice replace the settings that a conversation's queued messages came with. */
  overrideQueuedSettings(conversationId: number, settings: SettingValues): void {
    this.#db.run(
      `UPDATE tasks INDEXED BY tasks_unfinished SET settings = json_patch(settings, ?)
       WHERE ended_at IS NULL AND conversation_id = ? AND status = 'queued'`,
      JSON.stringify(settings),
      conversationId,
    );
  }

  /** A task as it is now. */
  reread({ seq }: Pick<Task, 'seq'>): Task {
    return this.#db.get(`${SELECT} WHERE seq = ?`, seq) as Task;
  }

  byId(user: string, id: string): Task | undefined {
    return this.#db.get(`${SELECT} WHERE user = ? AND id = ?`, user, id);
  }

  byRequest(user: string, requestId: string): Task | undefined {
    return this.#db.get(`${SELECT} WHERE user = ? AND request_id = ?`, user, requestId);
  }

  textOf({ seq }: Task): string {
    const row = this.#db.get<{ text: string }>('SELECT text FROM tasks WHERE seq = ?', seq);
    return JSON.parse(row?.text ?? '""');
  }

  settingsOf({ seq }: Task): SettingValues {
    const sql = 'SELECT settings FROM tasks WHERE seq = ?';
    return JSON.parse(this.#db.get<{ settings: string | null }>(sql, seq)?.settings ?? '{}');
  }

  content({ seq }: Task): TaskContent {
    const row = this.#db.get<Record<keyof TaskContent, string>>(
      'SELECT text, attachments, ending FROM tasks WHERE seq = ?',
      seq,
    );
    if (!row) throw new Error(`Task ${seq} is not in the store`);
    return {
      text: JSON.parse(row.text),
      attachments: JSON.parse(row.attachments),
      ending: JSON.parse(row.ending) ?? undefined,
    };
  }

  /** Every user's unfinished tasks, oldest first. */
  unfinished(): Task[] {
    return this.#db.all(`SELECT ${COLUMNS} FROM ${UNFINISHED} ORDER BY seq`);
  }

  countUnfinished(user: string): number {
    const sql = `SELECT count(*) AS n FROM ${UNFINISHED} AND user = ?`;
    return this.#db.get<{ n: number }>(sql, user)?.n ?? 0;
  }

  /** A conversation's unfinished tasks, in the order that they run. */
  queueOf(conversationId: number): Task[] {
    const sql = `SELECT ${COLUMNS} FROM ${UNFINISHED} AND conversation_id = ? ORDER BY position`;
    return this.#db.all(sql, conversationId);
  }

  /** A conversation's first unfinished task, or else the one that ended last. */
  current(conversationId: number): Task | undefined {
    const sql = `${SELECT} WHERE conversation_id = ? ORDER BY rev DESC LIMIT 1`;
    return this.queueOf(conversationId)[0] ?? this.#db.get(sql, conversationId);
  }

  /** The tasks that a conversation had stored before `seq`, newest first. */
  before(conversationId: number, seq: number, limit = -1): Task[] {
    const sql = `${SELECT} WHERE conversation_id = ? AND seq < ? ORDER BY seq DESC LIMIT ?`;
    return this.#db.all(sql, conversationId, seq, limit);
  }

  /** A conversation's tasks above a place in it, from that place upwards. */
  above(conversationId: number, position = Number.MAX_SAFE_INTEGER, limit = -1): Task[] {
    const sql = `${SELECT} WHERE conversation_id = ? AND position < ? ORDER BY position DESC LIMIT ?`;
    return this.#db.all(sql, conversationId, position, limit);
  }

  /** A conversation's tasks that changed after `rev`, by rising revision. */
  changedSince(conversationId: number, rev: number, limit: number): Task[] {
    const sql = `${SELECT} WHERE conversation_id = ? AND rev > ? ORDER BY rev LIMIT ?`;
    return this.#db.all(sql, conversationId, rev, limit);
  }

  /** A user's tasks in all conversations, newest first, starting after `last`. */
  ofUser(user: string, last: TaskPlace | undefined, limit: number): Task[] {
    const sql = `${SELECT} WHERE user = ? AND (position, seq) < (?, ?)
      ORDER BY position DESC, seq DESC LIMIT ?`;
    return this.#db.all(
      sql,
      user,
      last?.position ?? Number.MAX_SAFE_INTEGER,
      last?.seq ?? 0,
      limit,
    );
  }

  /** The unfinished tasks among a task's sub-agents, at any depth. */
  unfinishedDescendants({ seq }: Task): Task[] {
    return this.#db.all(
      `WITH RECURSIVE family (member) AS (
         SELECT seq FROM tasks WHERE spawned_by = ?
         UNION SELECT seq FROM tasks JOIN family ON spawned_by = member
       ) ${SELECT} WHERE seq IN family AND +ended_at IS NULL ORDER BY seq`,
      seq,
    );
  }

  #change(task: Task, columns: string, ...values: (string | number)[]): number {
    const rev = this.#revisions.next(task.user);
    this.#db.run(`UPDATE tasks SET ${columns}, rev = ? WHERE seq = ?`, ...values, rev, task.seq);
    this.#conversations.noteTaskChange(task.conversationId, rev);
    return rev;
  }
}

/** Ends a task with an error. Only a task that had started has a `text`: its reply so far. */
export function errorEnding(task: Task, code: string, error: string, text?: string): Ending {
  return { type: 'error', error, code, trace_id: task.traceId, text };
}

/** The status that an ending leaves its task in. */
export function statusAfter(ending: Ending): 'completed' | 'failed' | 'cancelled' {
  if (ending.type === 'end') return 'completed';
  return ending.code === 'cancelled' ? 'cancelled' : 'failed';
}

/** Whether an ending is news to the user, and so makes its conversation unread and is pushed. */
function isResult({ origin, spawnedBy }: Task, ending: Ending): boolean {
  if (ending.type === 'error') return ending.code !== 'cancelled' && ending.code !== 'skipped';
  return origin !== 'desk' && spawnedBy === null && !ending.steered_into;
}
