import { computed, inject, Injectable } from '@angular/core';
import { DeviceClient, listsDevices } from '../servers/device-client';
import { LastAnswers } from '../servers/last-answers';
import { Servers } from '../servers/servers';
import { ConversationRepository } from '../storage/conversation-repository';
import { Database, sql, type Statement } from '../storage/database';
import { eraseContent, FETCHED_TABLES } from '../storage/erasure';
import type { Conversation, Server } from '../storage/records';
import {
  AGENT_OPTIONS,
  CONVERSATIONS,
  LIST_POSITIONS,
  POSITIONS,
  SERVERS,
} from '../storage/tables';
import { ChatStreamExecutor } from '../tasks/engine/chat-stream-executor';
import { Dispatcher } from '../tasks/engine/dispatcher';

/** One user's two accounts on one gateway, at an old address and a new one. */
export interface MoveOffer {
  readonly from: Server;
  readonly to: Server;
}

/** Moves an account's conversations and pending rows to its gateway's new address. */
@Injectable({ providedIn: 'root' })
export class AccountMove {
  readonly #db = inject(Database);
  readonly #devices = inject(DeviceClient);
  readonly #lastAnswers = inject(LastAnswers);
  readonly #servers = inject(Servers);
  readonly #conversations = inject(ConversationRepository);
  readonly #executor = inject(ChatStreamExecutor);
  readonly #dispatcher = inject(Dispatcher);

  /** The offers that the user has not answered. The new account does not sync until then. */
  readonly offers = computed(() =>
    this.#servers.signedIn().flatMap((to): MoveOffer[] => {
      const from = this.#servers.get(to.movesFrom);
      return from ? [{ from, to }] : [];
    }),
  );

  keepBoth({ to }: MoveOffer): Promise<void> {
    return this.#db.write([SERVERS.update({ id: to.id, movesFrom: undefined })]);
  }

  async move({ from, to }: MoveOffer): Promise<void> {
    // The old address is usually gone. If it is not, this device need not be listed twice.
    const isOpen = this.#servers.opened.includes(from.id);
    if (isOpen && listsDevices(from) && !this.#lastAnswers.obstacleOf(from.id))
      await this.#devices.unpair(from.id);
    await this.#move(from.id, to.id);
  }

  #move(from: string, to: string): Promise<void> {
    return this.#executor.run(async (work) => {
      if (!this.#servers.get(from)) return;
      // A host's account never changes its address, so its journal must be stored before it is closed.
      await work.read(from);
      await work.checkpoint();
      if (this.#executor.saveFailed())
        throw new Error('The old account’s work could not be stored');

      // What was begun at the new address may have been listed at the old one too.
      const twins = new Map<string, Conversation>();
      for (const { id, remoteId = id } of this.#conversations.ofServer(from)) {
        const kept = this.#conversations.byRemoteId(to, remoteId);
        if (kept) twins.set(id, kept);
      }
      await this.#db.write([
        ...[...twins].flatMap(([id, kept]) => mergeStatements(id, kept.id)),
        ...moveStatements(from, to),
      ]);

      const isOld = ({ serverId }: { serverId: string }): boolean => serverId === from;
      const streams = [...work.streams.values()]
        .filter(isOld)
        .map((each) => ({ ...each, serverId: to }));
      const tasks = [...work.tasks.values()].filter(isOld).map((task) => {
        const conversationId = twins.get(task.conversationId)?.id ?? task.conversationId;
        return { ...task, serverId: to, conversationId };
      });
      work.remove(isOld);
      work.apply({ tasks, streams });
      await this.#servers.close(from);
      await this.#dispatcher.resume(work);
    });
  }
}

function mergeStatements(from: string, into: string): Statement[] {
  return [
    ...['messages', 'drafts', 'pending_tasks', ...FETCHED_TABLES].map((table) =>
      sql(
        `UPDATE OR IGNORE ${table} SET conversation_id = ? WHERE conversation_id = ?`,
        into,
        from,
      ),
    ),
    ...eraseContent('id = ?', from),
    CONVERSATIONS.delete({ id: from }),
  ];
}

function moveStatements(from: string, to: string): Statement[] {
  return [
    ...['conversations', 'pending_tasks', 'sessions'].map((table) =>
      sql(`UPDATE ${table} SET server_id = ? WHERE server_id = ?`, to, from),
    ),
    sql(
      `UPDATE drafts SET start = json_set(start, '$.serverId', ?) WHERE json_extract(start, '$.serverId') = ?`,
      to,
      from,
    ),
    ...[POSITIONS, LIST_POSITIONS, AGENT_OPTIONS].map((table) => table.delete({ serverId: from })),
    SERVERS.delete({ id: from }),
    SERVERS.update({ id: to, movesFrom: undefined }),
  ];
}
