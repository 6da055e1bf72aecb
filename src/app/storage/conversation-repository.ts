import { computed, inject, Injectable, signal } from '@angular/core';
import { Database, sql } from './database';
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

const inListOrder = (a: Conversation, b: Conversation): number =>
  Number(b.pinned) - Number(a.pinned) || b.updatedAt - a.updatedAt;

/** Stores conversations, and keeps them all in memory because the list shows them all. */
@Injectable({ providedIn: 'root' })
export class ConversationRepository {
  readonly #db = inject(Database);
  readonly #all = signal<ReadonlyMap<string, Conversation>>(new Map());
  readonly #byRemoteId = computed(() =>
    Map.groupBy(this.all().values(), ({ remoteId }) => remoteId),
  );

  /** The conversations by id, with the pinned ones first and then the newest first. */
  readonly all = this.#all.asReadonly();

  constructor() {
    this.#db.observe(CONVERSATIONS.name, (ids) => this.load(ids));
  }

  /** Reads these conversations again, or else all of them. */
  async load(ids?: ReadonlySet<string>): Promise<void> {
    const rows = await this.#db.query(
      ids
        ? CONVERSATIONS.select(
            'WHERE id IN (SELECT value FROM json_each(?))',
            JSON.stringify([...ids]),
          )
        : CONVERSATIONS.select(),
    );
    const kept = ids ? [...this.all().values()].filter(({ id }) => !ids.has(id)) : [];
    const all = [...kept, ...rows.map((row) => CONVERSATIONS.read(row))].sort(inListOrder);
    this.#all.set(new Map(all.map((each) => [each.id, each])));
  }

  ofServer(serverId: string): Conversation[] {
    return [...this.all().values()].filter((each) => each.serverId === serverId);
  }

  bySession(serverId: string, sessionId: number): Conversation | undefined {
    return this.ofServer(serverId).find((each) => each.sessionId === sessionId);
  }

  byRemoteId(serverId: string, remoteId: string): Conversation | undefined {
    return this.#byRemoteId()
      .get(remoteId)
      ?.find((each) => each.serverId === serverId);
  }

  /**
   * The app's id for a server's conversation. It is the server's own where that is free, so that a
   * link works on every device.
   */
  idFor(serverId: string, remoteId: string): string {
    const free = this.all().has(remoteId) ? `${serverId}_${remoteId}` : remoteId;
    return this.byRemoteId(serverId, remoteId)?.id ?? free;
  }

  /** A sub-agent's parent. */
  parentOf({ serverId, parentSessionId, remoteParent }: Conversation): Conversation | undefined {
    if (remoteParent !== undefined) return this.byRemoteId(serverId, remoteParent);
    return parentSessionId === undefined ? undefined : this.bySession(serverId, parentSessionId);
  }

  update(id: string, changes: Partial<Conversation>): Promise<void> {
    return this.#db.write([CONVERSATIONS.update({ ...changes, id })]);
  }

  /** Erases a conversation, unless it has been restored. A server that has it is then owed the deletion. */
  erase(id: string): Promise<void> {
    return this.#db.write([
      sql('UPDATE conversations SET owes_delete = remote_id NOT NULL WHERE deleted AND id = ?', id),
      ...eraseConversations('deleted AND id = ?', id),
    ]);
  }
}
