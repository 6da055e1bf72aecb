import { inject, Injectable } from '@angular/core';
import type { ConversationPage } from '../../../../protocol/conversation-api';
import { ConversationClient } from '../../../servers/conversation-client';
import { LastAnswers } from '../../../servers/last-answers';
import { Servers } from '../../../servers/servers';
import { ConversationRepository } from '../../../storage/conversation-repository';
import { Database, type Statement } from '../../../storage/database';
import { CONVERSATIONS, LIST_POSITIONS, type ListPosition } from '../../../storage/tables';
import { ChatStreamExecutor } from '../../engine/chat-stream-executor';
import { RowStore } from './row-store';

/** Reads an account's list of conversations, and waits on it for changes. */
@Injectable({ providedIn: 'root' })
export class ListPoller {
  readonly #db = inject(Database);
  readonly #client = inject(ConversationClient);
  readonly #servers = inject(Servers);
  readonly #conversations = inject(ConversationRepository);
  readonly #executor = inject(ChatStreamExecutor);
  readonly #lastAnswers = inject(LastAnswers);
  readonly #rows = inject(RowStore);

  /** Takes one answer of the list. It resolves to whether more rows wait. */
  async poll(serverId: string): Promise<boolean> {
    const known = await this.positionOf(serverId);
    // After a failure it does not wait for a change, so that the server is soon known to be back.
    const waits = this.#lastAnswers.obstacleOf(serverId) === undefined;
    let page = await this.#client.list(serverId, known?.rev ?? 0, waits ? known?.epoch : undefined);
    // The server has restarted, perhaps from a backup, so no revision from before can be trusted.
    if (known && page.epoch !== known.epoch) page = await this.#client.list(serverId, 0);
    const { conversations: rows, epoch, rev, more } = page;
    await this.#executor.run(async (work) => {
      if (!this.#servers.opened.includes(serverId)) return;
      const moved = rows.length > 0 || epoch !== known?.epoch;
      const position = moved ? [LIST_POSITIONS.insert({ serverId, epoch, rev })] : [];
      await this.#rows.store(work, { serverId, epoch, rows }, [
        ...position,
        ...this.#unlisted(serverId, page),
      ]);
    });
    return more;
  }

  async positionOf(serverId: string): Promise<ListPosition | undefined> {
    const [row] = await this.#db.query(LIST_POSITIONS.select('WHERE server_id = ?', serverId));
    return row && LIST_POSITIONS.read(row);
  }

  /** What the whole list of a new epoch has left out stays on the device, and counts as idle. */
  #unlisted(serverId: string, { conversations, epoch, more }: ConversationPage): Statement[] {
    if (more) return [];
    const named = new Set(conversations.map(({ id }) => id));
    return this.#conversations
      .ofServer(serverId)
      .filter(({ listed }) => listed && listed.epoch !== epoch && !named.has(listed.id))
      .map(({ id }) => CONVERSATIONS.update({ id, listed: undefined, heardRev: undefined }));
  }
}
