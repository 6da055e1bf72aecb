import { inject, Injectable, signal } from '@angular/core';
import { Database, sql, type Statement } from './database';
import type { Conversation, ConversationStart, Protocol } from './records';
import { CONVERSATIONS } from './tables';

/** A conversation with nothing in it yet. */
export function newConversation(
  id: string,
  start: ConversationStart,
  protocol: Protocol,
  title: string,
): Conversation {
  const marks = { renamed: false, pinned: false, unread: false, deleted: false, hasEarlier: false };
  return { ...start, id, protocol, title, updatedAt: Date.now(), ...marks };
}

/** The conversation of a session that began elsewhere. */
export function sessionConversation(
  serverId: string,
  sessionId: number,
  title: string,
): Conversation {
  return {
    ...newConversation(`${serverId}-${sessionId}`, { serverId }, 'session', title),
    sessionId,
  };
}

/** Deletes the messages and drafts of the conversations that match a condition. */
export function eraseContent(where: string, ...values: (string | number)[]): Statement[] {
  const owned = `conversation_id IN (SELECT id FROM conversations WHERE ${where})`;
  return ['messages', 'drafts'].map((table) =>
    sql(`DELETE FROM ${table} WHERE ${owned}`, ...values),
  );
}

/** Every conversation, kept in memory as well: the list shows them all. */
@Injectable({ providedIn: 'root' })
export class ConversationRepository {
  readonly #db = inject(Database);
  readonly #all = signal<ReadonlyMap<string, Conversation>>(new Map());

  /** By id: pinned first, then newest first. */
  readonly all = this.#all.asReadonly();

  constructor() {
    this.#db.observe(CONVERSATIONS.name, () => this.load());
  }

  async load(): Promise<void> {
    const rows = await this.#db.query(
      CONVERSATIONS.select('ORDER BY pinned DESC, updated_at DESC'),
    );
    this.#all.set(new Map(rows.map((row) => [String(row['id']), CONVERSATIONS.read(row)])));
  }

  bySession(serverId: string, sessionId: number): Conversation | undefined {
    return [...this.all().values()].find(
      (each) => each.serverId === serverId && each.sessionId === sessionId,
    );
  }

  update(id: string, changes: Partial<Conversation>): Promise<void> {
    return this.#db.write([CONVERSATIONS.update({ ...changes, id })]);
  }

  /**
   * Erases a deleted conversation, unless it still owes the server a Stop. A session's
   * row stays, hidden, or the server's list would bring it back.
   */
  async purge(id: string): Promise<void> {
    const where = 'deleted AND id = ? AND id NOT IN (SELECT conversation_id FROM pending_tasks)';
    await this.#db.write([
      ...eraseContent(where, id),
      sql(`DELETE FROM conversations WHERE session_id IS NULL AND ${where}`, id),
      sql(`UPDATE conversations SET title = '' WHERE ${where}`, id),
    ]);
  }
}
