import { inject, Injectable, signal } from '@angular/core';
import { Database, sql } from './database';
import { DRAFTS, type Draft } from './tables';

const SET_ASIDE = 'holdfast-unsaved-draft';

/** Keeps what is in each conversation's composer. */
@Injectable({ providedIn: 'root' })
export class DraftRepository {
  readonly #db = inject(Database);
  readonly #newChats = signal<ReadonlyMap<string, string>>(new Map());

  /** Maps each chat that has only a draft so far to its server's id, newest first. */
  readonly newChats = this.#newChats.asReadonly();

  constructor() {
    this.#db.observe(DRAFTS.name, () => this.load());
  }

  async load(): Promise<void> {
    const rows = await this.#db.query(
      sql(
        `SELECT conversation_id, json_extract(start, '$.serverId') AS server_id FROM drafts
        WHERE start IS NOT NULL AND conversation_id NOT IN (SELECT id FROM conversations)
        ORDER BY rowid DESC`,
      ),
    );
    this.#newChats.set(
      new Map(rows.map((row) => [String(row['conversation_id']), String(row['server_id'])])),
    );
  }

  /** Keeps a draft while the page is going away, when there is no time to wait for the database. */
  setAside(draft: Draft): void {
    localStorage.setItem(SET_ASIDE, JSON.stringify(draft));
  }

  /** Stores the draft that the last page set aside, if it did. */
  async restore(): Promise<void> {
    const json = localStorage.getItem(SET_ASIDE);
    if (json) await this.save(JSON.parse(json));
  }

  async get(conversationId: string): Promise<Draft | undefined> {
    const [row] = await this.#db.query(DRAFTS.select('WHERE conversation_id = ?', conversationId));
    return row && DRAFTS.read(row);
  }

  async save(draft: Draft): Promise<void> {
    const { conversationId, text, attachments, comments, start } = draft;
    const worthKeeping =
      text || attachments.length || comments?.length || start?.settings || start?.worktree;
    await this.#db.write([worthKeeping ? DRAFTS.insert(draft) : DRAFTS.delete({ conversationId })]);
    // What was set aside is now either stored or older than what is.
    localStorage.removeItem(SET_ASIDE);
  }
}
