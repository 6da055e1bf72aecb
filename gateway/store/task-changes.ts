import type { ChangeSummary } from '../../src/protocol/change-summary.ts';
import type { ChangedFile } from '../../src/protocol/changes-api.ts';
import type { Database } from './database.ts';
import type { Task } from './tasks.ts';

/** What is known of one task's changes. Their content is in files. */
export interface TaskChange {
  readonly taskSeq: number;
  readonly conversationId: number;
  readonly folder: string;
  readonly summary: ChangeSummary;
  readonly createdAt: number;
  readonly expired: 0 | 1;
}

type Row = Omit<TaskChange, 'summary'> & { readonly summary: string | null };

const SELECT = `SELECT task_seq AS taskSeq, conversation_id AS conversationId, folder, summary,
  created_at AS createdAt, expired FROM task_changes`;
const PENDING: ChangeSummary = { state: 'pending' };

/** Stores the summary of each task that could change files. */
export class TaskChanges {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Notes that a task's changes are pending, so that the next start finds them after a crash. */
  open({ seq, conversationId }: Task, folder: string): void {
    const sql = `REPLACE INTO task_changes (task_seq, conversation_id, folder, created_at) VALUES (?, ?, ?, ?)`;
    this.#db.run(sql, seq, conversationId, folder, Date.now());
  }

  settle({ seq }: Task, summary: ChangeSummary, bytes = 0, files?: readonly ChangedFile[]): void {
    const sql = 'UPDATE task_changes SET summary = ?, bytes = ?, files = ? WHERE task_seq = ?';
    this.#db.run(sql, JSON.stringify(summary), bytes, files ? JSON.stringify(files) : null, seq);
  }

  /** The data of a task's `changes` event, once its summary is known. */
  eventData({ seq }: Task): string | undefined {
    const sql = `SELECT json_patch('{}', json_object('summary', json(summary), 'files', json(files))) AS data
      FROM task_changes WHERE task_seq = ? AND summary NOT NULL`;
    return this.#db.get<{ data: string }>(sql, seq)?.data;
  }

  of({ seq }: Pick<Task, 'seq'>): TaskChange | undefined {
    return this.#all('WHERE task_seq = ?', seq)[0];
  }

  /** Oldest first. */
  inConversation(id: number): TaskChange[] {
    return this.#all('WHERE conversation_id = ? ORDER BY created_at, task_seq', id);
  }

  pending(): TaskChange[] {
    return this.#all('WHERE summary IS NULL');
  }

  /** The folders that tasks have run in since `time`, the latest first. */
  foldersSince(time: number): string[] {
    const sql = `SELECT folder FROM task_changes WHERE NOT expired AND created_at >= ?
      GROUP BY folder ORDER BY max(created_at) DESC`;
    return this.#db.all<{ folder: string }>(sql, time).map(({ folder }) => folder);
  }

  /** The bytes of all the content that is kept. */
  bytes(): number {
    const sql = 'SELECT total(bytes) AS bytes FROM task_changes WHERE NOT expired';
    return this.#db.get<{ bytes: number }>(sql)?.bytes ?? 0;
  }

  /** The oldest few that have not expired. */
  oldest(): TaskChange[] {
    return this.#all('WHERE NOT expired AND summary NOT NULL ORDER BY created_at LIMIT 100');
  }

  expire(changes: readonly TaskChange[]): void {
    const seqs = JSON.stringify(changes.map(({ taskSeq }) => taskSeq));
    const sql =
      'UPDATE task_changes SET expired = 1, files = NULL WHERE task_seq IN (SELECT value FROM json_each(?))';
    this.#db.run(sql, seqs);
  }

  #all(clauses: string, ...values: number[]): TaskChange[] {
    return this.#db
      .all<Row>(`${SELECT} ${clauses}`, ...values)
      .map((row) => ({ ...row, summary: row.summary ? JSON.parse(row.summary) : PENDING }));
  }
}
