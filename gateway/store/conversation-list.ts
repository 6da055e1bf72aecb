import type { ListedConversation } from '../../src/protocol/conversation-api.ts';
import type { Database } from './database.ts';
import type { WorktreeState } from './worktrees.ts';

interface Row {
  readonly id: string;
  readonly rev: number;
  readonly deleted: number;
  readonly title: string;
  readonly agent: string;
  readonly folder: string | null;
  readonly updated_at: number;
  readonly pinned: number;
  readonly archived: number;
  readonly read_rev: number;
  readonly result_rev: number;
  readonly parent: string | null;
  readonly spawned_by: string | null;
  readonly last_status: 'completed' | 'failed' | 'cancelled' | null;
  readonly session_id: number;
  readonly settings: string;
  readonly worktree: string | null;
  readonly undo_rev: number | null;
  /** Null if no task is unfinished. */
  readonly openAsks: number | null;
}

const SELECT = `SELECT key AS id, rev, deleted, title, agent, folder, updated_at, pinned, archived,
    read_rev, result_rev, id AS session_id, settings, worktree, undo_rev,
    (SELECT key FROM conversations WHERE id = own.parent_id) AS parent,
    (SELECT id FROM tasks WHERE seq = (SELECT spawned_by FROM tasks
      WHERE conversation_id = own.id AND own.parent_id NOT NULL ORDER BY seq LIMIT 1)) AS spawned_by,
    (SELECT status FROM tasks WHERE conversation_id = own.id AND ended_at NOT NULL
      ORDER BY rev DESC LIMIT 1) AS last_status,
    (SELECT sum(open_asks) FROM tasks INDEXED BY tasks_unfinished
      WHERE conversation_id = own.id AND ended_at IS NULL) AS openAsks
  FROM conversations own`;

/** Reads conversations as the rows that devices keep a copy of. */
export class ConversationList {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  row(id: number): ListedConversation {
    return listed(this.#db.get(`${SELECT} WHERE own.id = ?`, id) as Row);
  }

  /** A user's rows that changed after `rev`, by rising revision. */
  changedSince(user: string, rev: number, limit: number): ListedConversation[] {
    const sql = `${SELECT} WHERE user = ? AND rev > ? ORDER BY rev LIMIT ?`;
    return this.#db.all<Row>(sql, user, rev, limit).map(listed);
  }
}

function listed({ deleted, openAsks, ...row }: Row): ListedConversation {
  if (deleted) return { id: row.id, rev: row.rev, deleted: true };
  const family = {
    parent: row.parent ?? undefined,
    spawned_by: row.spawned_by ?? undefined,
    last_status: row.last_status ?? undefined,
  };
  const worktree: WorktreeState | null = JSON.parse(row.worktree ?? 'null');
  return {
    ...row,
    ...family,
    folder: row.folder ?? undefined,
    pinned: row.pinned === 1,
    archived: row.archived === 1,
    activity: openAsks === null ? 'idle' : openAsks > 0 ? 'waiting' : 'running',
    settings: row.settings === '{}' ? undefined : JSON.parse(row.settings),
    worktree:
      worktree?.state === 'made' ? { path: worktree.path, branch: worktree.branch } : undefined,
    undo_rev: row.undo_rev ?? undefined,
  };
}
