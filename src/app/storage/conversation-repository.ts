import { inject, Injectable, signal } from '@angular/core';
import { Database } from './database';
import { eraseConversations } from './erasure';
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

/** Stores conversations, and keeps them all in memory because the list shows them all. */
@Injectable({ providedIn: 'root' })
export class ConversationRepository {
  readonly #db = inject(Database);
  readonly #all = signal<ReadonlyMap<string, Conversation>>(new Map());

  /** The conversations by id, with the pinned ones first and then the newest first. */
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

  /** Erases a conversation, unless it has been restored. */
  erase(id: string): Promise<void> {
    return this.#db.write(eraseConversations('deleted AND id = ?', id));
  }
}
