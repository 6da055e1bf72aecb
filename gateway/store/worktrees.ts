import type { Conversation } from './conversations.ts';
import type { Database } from './database.ts';
import type { Revisions } from './revisions.ts';

export interface Worktree {
  readonly state: 'made';
  readonly path: string;
  readonly branch: string;
  /** Where the agent works: the same sub-folder as the user chose in the repository. */
  readonly folder: string;
  /** The root of the working tree that it was made from. */
  readonly origin: string;
}

export type WorktreeState = { readonly state: 'wanted' } | Worktree;

/** Stores which conversations have a git worktree of their own. */
export class Worktrees {
  readonly #db: Database;
  readonly #revisions: Revisions;

  constructor(db: Database, revisions: Revisions) {
    this.#db = db;
    this.#revisions = revisions;
  }

  of(conversationId: number): WorktreeState | undefined {
    const sql = 'SELECT worktree FROM conversations WHERE id = ?';
    const row = this.#db.get<{ worktree: string | null }>(sql, conversationId);
    return row?.worktree ? JSON.parse(row.worktree) : undefined;
  }

  /** Where a conversation's agent works, if that is in a worktree. */
  folderOf(conversationId: number): string | undefined {
    const worktree = this.of(conversationId);
    return worktree?.state === 'made' ? worktree.folder : undefined;
  }

  /** The deleted conversations whose worktrees have not been dealt with. */
  orphaned(): Pick<Conversation, 'id' | 'user'>[] {
    return this.#db.all('SELECT id, user FROM conversations WHERE worktree NOT NULL AND deleted');
  }

  set({ id, user }: Pick<Conversation, 'id' | 'user'>, worktree: WorktreeState | undefined): void {
    this.#db.transaction(() =>
      this.#db.run(
        'UPDATE conversations SET worktree = ?, rev = iif(deleted, rev, ?) WHERE id = ?',
        worktree ? JSON.stringify(worktree) : null,
        this.#revisions.next(user),
        id,
      ),
    );
  }
}
