import { randomUUID } from 'node:crypto';
import type { TaskEvent } from '../../src/protocol/task-events.ts';
import type { Database } from './database.ts';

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
  /** Null, with `fingerprint` and `agent`, for a request that was cancelled before it arrived. */
  readonly conversationId: number | null;
  /** A hash of what was asked, to tell a repeat from a conflict. */
  readonly fingerprint: string | null;
  readonly agent: string | null;
  readonly traceId: string;
  readonly status: 'queued' | 'running' | 'completed' | 'failed' | 'cancelled';
  readonly expired: 0 | 1;
  readonly createdAt: number;
  readonly endedAt: number | null;
}

/** What was asked, and how it ended. It outlives the task's events. */
export interface TaskContent {
  readonly text: string;
  readonly attachments: readonly string[];
  readonly ending?: Ending;
}

export type NewTask = Pick<
  Task & TaskContent,
  | 'user'
  | 'requestId'
  | 'conversationId'
  | 'fingerprint'
  | 'agent'
  | 'traceId'
  | 'text'
  | 'attachments'
>;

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
  agent, trace_id AS traceId, status, expired, created_at AS createdAt, ended_at AS endedAt`;
const SELECT = `SELECT ${COLUMNS} FROM tasks`;

/** Stores tasks and their events. */
export class Tasks {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  create(task: NewTask): Task {
    return this.#db.get(
      `INSERT INTO tasks (id, user, request_id, conversation_id, fingerprint, agent, trace_id, attachments, text, created_at, status)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'queued') RETURNING ${COLUMNS}`,
      randomUUID(),
      task.user,
      task.requestId,
      task.conversationId,
      task.fingerprint,
      task.agent,
      task.traceId,
      JSON.stringify(task.attachments),
      JSON.stringify(task.text),
      Date.now(),
    ) as Task;
  }

  byId(user: string, id: string): Task | undefined {
    return this.#db.get(`${SELECT} WHERE user = ? AND id = ?`, user, id);
  }

  byRequest(user: string, requestId: string): Task | undefined {
    return this.#db.get(`${SELECT} WHERE user = ? AND request_id = ?`, user, requestId);
  }

  content({ seq }: Task): TaskContent {
    const row = this.#db.get<Record<keyof TaskContent, string>>(
      'SELECT text, attachments, ending FROM tasks WHERE seq = ?',
      seq,
    );
    if (!row) throw new Error(`Task ${seq} is not in the store`);
    const ending = JSON.parse(row.ending) ?? undefined;
    return { text: JSON.parse(row.text), attachments: JSON.parse(row.attachments), ending };
  }

  /** Every user's unfinished tasks, oldest first. */
  unfinished(): Task[] {
    return this.#db.all(`${SELECT} WHERE ended_at IS NULL ORDER BY seq`);
  }

  countUnfinished(user: string): number {
    const sql = 'SELECT count(*) AS n FROM tasks WHERE user = ? AND ended_at IS NULL';
    return this.#db.get<{ n: number }>(sql, user)?.n ?? 0;
  }

  /** A conversation's unfinished tasks, in the order that they run. */
  queueOf(conversationId: number): Task[] {
    const sql = `${SELECT} WHERE conversation_id = ? AND ended_at IS NULL ORDER BY seq`;
    return this.#db.all(sql, conversationId);
  }

  /** A conversation's first unfinished task, or else the one that ended last. */
  current(conversationId: number): Task | undefined {
    const sql = `${SELECT} WHERE conversation_id = ? ORDER BY ended_at DESC NULLS FIRST,
      iif(ended_at IS NULL, seq, -seq) LIMIT 1`;
    return this.#db.get(sql, conversationId);
  }

  /** A conversation's tasks before `seq`, newest first. */
  before(conversationId: number, seq: number, limit = -1): Task[] {
    const sql = `${SELECT} WHERE conversation_id = ? AND seq < ? ORDER BY seq DESC LIMIT ?`;
    return this.#db.all(sql, conversationId, seq, limit);
  }

  /** Stores an event, and the status that it puts its task in. */
  append({ seq }: Task, id: number, event: GatewayEvent): StoredEvent {
    const { type, ...fields } = event;
    const data = JSON.stringify(fields);
    this.#db.run('INSERT INTO events VALUES (?, ?, ?, ?)', seq, id, type, data);
    if (event.type === 'typing') {
      this.#db.run(`UPDATE tasks SET status = 'running' WHERE seq = ?`, seq);
    } else if (event.type === 'end' || event.type === 'error') {
      const sql = 'UPDATE tasks SET status = ?, ending = ?, ended_at = ? WHERE seq = ?';
      this.#db.run(sql, statusAfter(event), JSON.stringify(event), Date.now(), seq);
    }
    return { id, type, data };
  }

  eventsAfter({ seq }: Task, cursor: number): Iterable<StoredEvent> {
    const sql = 'SELECT id, type, data FROM events WHERE task_seq = ? AND id > ? ORDER BY id';
    return this.#db.each(sql, seq, cursor);
  }

  /** The event that opened an ask, or the one that closed it. */
  askEvent<Type extends 'ask' | 'ask_done'>(
    { seq }: Task,
    type: Type,
    askId: string,
  ): Extract<TaskEvent, { type: Type }> | undefined {
    const sql = `SELECT data FROM events WHERE task_seq = ? AND type = ? AND data ->> 'ask_id' = ?
      ORDER BY id DESC LIMIT 1`;
    const row = this.#db.get<{ data: string }>(sql, seq, type, askId);
    return row && { ...JSON.parse(row.data), type };
  }

  lastEventId({ seq }: Task): number {
    const sql = 'SELECT max(id) AS id FROM events WHERE task_seq = ?';
    return this.#db.get<{ id: number | null }>(sql, seq)?.id ?? 0;
  }

  /** Drops the events of the tasks that ended before `time`. Their ids and texts stay. */
  expire(time: number): void {
    const due = 'FROM tasks WHERE ended_at < ? AND NOT expired AND fingerprint IS NOT NULL';
    this.#db.transaction(() => {
      this.#db.run(`DELETE FROM events WHERE task_seq IN (SELECT seq ${due})`, time);
      this.#db.run(`UPDATE tasks SET expired = 1 WHERE seq IN (SELECT seq ${due})`, time);
    });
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
