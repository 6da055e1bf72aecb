import type { TaskEvent } from '../../src/protocol/task-events.ts';
import type { Attachments } from './attachments.ts';
import type { Database } from './database.ts';
import type { GatewayEvent, StoredEvent, Task } from './tasks.ts';
import { compactTool, mergeTool, wholeTool, type ToolState } from './tool-state.ts';

/** One read stops after about this many characters. Each row also counts for `ROW_CHARS`. */
const SLICE_CHARS = 64 * 1024;
const ROW_CHARS = 100;
/** `recent_text` has no index, so it is kept short enough to scan. */
const RECENT_CHARS = 512 * 1024;

/** A stored event, with the id of the tool or the ask that it is about. */
export interface LoggedEvent extends StoredEvent {
  readonly subject: string | null;
}

const SELECT = 'SELECT id, type, data, subject FROM events';
const SELECT_RECENT = 'SELECT id, type, data, NULL AS subject FROM recent_text';

/**
 * Each task's events, in the compact view. A large tool's body is kept apart, as its latest state.
 *
 * `events` is ordered by task, so a commit writes a page of it for every task that has spoken. Text
 * is therefore appended to `recent_text`, where all tasks share a page, and filed in bulk. What a task
 * has there always comes after what it has in `events`.
 */
export class Events {
  readonly #db: Database;
  readonly #attachments: Attachments;
  #recentChars = 0;

  constructor(db: Database, attachments: Attachments) {
    this.#db = db;
    this.#attachments = attachments;
  }

  /** Stores an event. A tool's update is merged into what is known, and logged as its new state. */
  append(task: Task, id: number, event: GatewayEvent): LoggedEvent {
    const { type, ...fields } = event;
    const subject = subjectOf(event);
    const data = JSON.stringify(event.type === 'tool' ? this.#updateTool(task, event) : fields);
    if (type === 'delta' || type === 'thinking') {
      this.#db.run('INSERT INTO recent_text VALUES (?, ?, ?, ?)', task.seq, id, type, data);
      this.#recentChars += data.length + ROW_CHARS;
      if (this.#recentChars > RECENT_CHARS) this.#fileRecentText();
    } else {
      this.#fileRecentText();
      this.#db.run('INSERT INTO events VALUES (?, ?, ?, ?, ?)', task.seq, id, type, data, subject);
    }
    return { id, type, data, subject };
  }

  lastId({ seq }: Task): number {
    const sql = `SELECT coalesce((SELECT max(id) FROM recent_text WHERE task_seq = ?1),
      (SELECT max(id) FROM events WHERE task_seq = ?1)) AS id`;
    return this.#db.get<{ id: number | null }>(sql, seq)?.id ?? 0;
  }

  has({ seq }: Task, id: number): boolean {
    const where = 'WHERE task_seq = ?1 AND id = ?2';
    const sql = `SELECT 1 FROM events ${where} UNION ALL SELECT 1 FROM recent_text ${where}`;
    return this.#db.get(sql, seq, id) !== undefined;
  }

  /** The next few events after `cursor`. It is empty only at the end of the log. */
  slice({ seq }: Task, cursor: number): LoggedEvent[] {
    const sizeOf = ({ data }: LoggedEvent): number => data.length + ROW_CHARS;
    const read = (select: string): LoggedEvent[] => {
      const sql = `${select} WHERE task_seq = ? AND id > ? ORDER BY id`;
      return this.#db.some(SLICE_CHARS, sizeOf, sql, seq, cursor);
    };
    const filed = read(SELECT);
    return filed.length > 0 ? filed : read(SELECT_RECENT);
  }

  /** All the events after `cursor`, read as they are needed. The caller may pause between them. */
  *after(task: Task, cursor: number): Generator<LoggedEvent, void> {
    for (let last = cursor, more = true; more;) {
      const slice = this.slice(task, last);
      yield* slice;
      last = slice.at(-1)?.id ?? last;
      more = slice.length > 0;
    }
  }

  /** The last event of a type about a tool or an ask. The plan and the usage have no subject. */
  latest({ seq }: Task, type: string, subject = ''): LoggedEvent | undefined {
    return this.#db.get(
      `${SELECT} INDEXED BY events_by_subject WHERE task_seq = ? AND type = ? AND subject = ?
       ORDER BY id DESC LIMIT 1`,
      seq,
      type,
      subject,
    );
  }

  /** The event that opened an ask, or the one that closed it. */
  ask<Type extends 'ask' | 'ask_done'>(
    task: Task,
    type: Type,
    askId: string,
  ): Extract<TaskEvent, { type: Type }> | undefined {
    const event = this.latest(task, type, askId);
    return event && { ...JSON.parse(event.data), type };
  }

  /** A tool's latest state, whole. If its body has expired, it still has `more`. */
  tool(task: Task, toolId: string): ToolState | undefined {
    const tool = this.#stateOf(task, toolId);
    return tool?.more ? tool : tool && wholeTool(tool);
  }

  /** An event in the full view. A tool's body is joined to its latest event, and to no other. */
  inFullView(task: Task, event: StoredEvent): StoredEvent {
    if (event.type !== 'tool') return event;
    const logged: ToolState = JSON.parse(event.data);
    if (!logged.more) return event;
    const isLatest = this.latest(task, 'tool', logged.tool_id)?.id === event.id;
    const tool = (isLatest && this.#stateOf(task, logged.tool_id)) || logged;
    return { ...event, data: JSON.stringify(wholeTool(tool)) };
  }

  /** The ids of a task's tool calls, in the order that they began. */
  toolIds({ seq }: Task): string[] {
    const sql = `SELECT subject FROM events INDEXED BY events_by_subject
      WHERE task_seq = ? AND type = 'tool' AND subject NOT NULL GROUP BY subject ORDER BY min(id)`;
    return this.#db.all<{ subject: string }>(sql, seq).map(({ subject }) => subject);
  }

  /** The last event about any tool. */
  lastTool({ seq }: Task): LoggedEvent | undefined {
    return this.#db.get(
      `${SELECT} WHERE task_seq = ? AND type = 'tool' ORDER BY id DESC LIMIT 1`,
      seq,
    );
  }

  #fileRecentText(): void {
    if (this.#db.run('INSERT INTO events SELECT *, NULL FROM recent_text ORDER BY 1, 2') > 0)
      this.#db.run('DELETE FROM recent_text');
    this.#recentChars = 0;
  }

  #stateOf(task: Task, toolId: string): ToolState | undefined {
    const sql = 'SELECT data FROM tool_bodies WHERE task_seq = ? AND tool_id = ?';
    const row =
      this.#db.get<{ data: string }>(sql, task.seq, toolId) ?? this.latest(task, 'tool', toolId);
    return row && JSON.parse(row.data);
  }

  #updateTool(task: Task, update: ToolState): ToolState {
    const key = [task.seq, update.tool_id];
    const known = this.#stateOf(task, update.tool_id);
    const tool = mergeTool(known, update);
    const compact = compactTool(tool);
    if (compact.more) {
      this.#db.run('REPLACE INTO tool_bodies VALUES (?, ?, ?)', ...key, JSON.stringify(tool));
    } else if (known) {
      this.#db.run('DELETE FROM tool_bodies WHERE task_seq = ? AND tool_id = ?', ...key);
    }
    for (const { id } of update.images ?? []) this.#attachments.link(task, id);
    return compact;
  }
}

function subjectOf(event: GatewayEvent): string | null {
  if (event.type === 'tool') return event.tool_id;
  if (event.type === 'ask' || event.type === 'ask_done') return event.ask_id;
  return event.type === 'plan' || event.type === 'usage' ? '' : null;
}
