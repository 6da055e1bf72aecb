import type { Undo } from '../../src/protocol/changes-api.ts';
import type { Conversation } from './conversations.ts';
import type { Database } from './database.ts';
import type { Revisions } from './revisions.ts';

/** An undo. Until it is `done`, its `undo` is only what it means to do. */
export interface StoredUndo {
  readonly seq: number;
  readonly conversationId: number;
  readonly taskSeq: number;
  /** What was asked, to tell a repeat from a conflict. */
  readonly fingerprint: string;
  readonly done: 0 | 1;
  readonly undo: Undo;
}

type Row = Omit<StoredUndo, 'undo'> & { readonly undo: string };

const SELECT = `SELECT seq, conversation_id AS conversationId, task_seq AS taskSeq, fingerprint, done,
  undo FROM undos`;

/** Stores undos, each before it touches a file. */
export class Undos {
  readonly #db: Database;
  readonly #revisions: Revisions;

  constructor(db: Database, revisions: Revisions) {
    this.#db = db;
    this.#revisions = revisions;
  }

  begin({ id }: Conversation, taskSeq: number, fingerprint: string, undo: Undo): StoredUndo {
    const { seq } = this.#db.get(
      `INSERT INTO undos (conversation_id, request_id, task_seq, fingerprint, undo)
       VALUES (?, ?, ?, ?, ?) RETURNING seq`,
      ...[id, undo.request_id, taskSeq, fingerprint, JSON.stringify(undo)],
    ) as { seq: number };
    return { seq, conversationId: id, taskSeq, fingerprint, done: 0, undo };
  }

  /** Stores what an undo did, and gives its conversation a revision so that every device hears of it. */
  finish({ seq, conversationId }: StoredUndo, user: string, undo: Undo): void {
    this.#db.transaction(() => {
      this.#db.run('UPDATE undos SET done = 1, undo = ? WHERE seq = ?', JSON.stringify(undo), seq);
      const sql = 'UPDATE conversations SET rev = ?1, undo_rev = ?1 WHERE id = ?2 AND NOT deleted';
      this.#db.run(sql, this.#revisions.next(user), conversationId);
    });
  }

  byRequest(conversationId: number, requestId: string): StoredUndo | undefined {
    return this.#all('WHERE conversation_id = ? AND request_id = ?', conversationId, requestId)[0];
  }

  /** The finished ones, oldest first. */
  inConversation(id: number): StoredUndo[] {
    return this.#all('WHERE conversation_id = ? AND done ORDER BY seq', id);
  }

  unfinished(): StoredUndo[] {
    return this.#all('WHERE NOT done ORDER BY seq');
  }

  /** Returns the undos that the agent has not heard of, and notes that it now will. */
  takeUntold(conversationId: number): Undo[] {
    const untold = 'WHERE conversation_id = ? AND done AND NOT told';
    const undos = this.#all(`${untold} ORDER BY seq`, conversationId).map(({ undo }) => undo);
    if (undos.length > 0) this.#db.run(`UPDATE undos SET told = 1 ${untold}`, conversationId);
    return undos;
  }

  #all(clauses: string, ...values: (number | string)[]): StoredUndo[] {
    return this.#db
      .all<Row>(`${SELECT} ${clauses}`, ...values)
      .map((row) => ({ ...row, undo: JSON.parse(row.undo) }));
  }
}
