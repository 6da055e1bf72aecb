import { inject, Injectable } from '@angular/core';
import type { ConversationRow, ListedConversation } from '../../../../protocol/conversation-api';
import { AppVisibility } from '../../../lifecycle/app-visibility';
import { ConversationRepository, newConversation } from '../../../storage/conversation-repository';
import { asRead, updateOf } from '../../../storage/conversation-state';
import { Database, type Statement } from '../../../storage/database';
import type { Conversation } from '../../../storage/records';
import { CONVERSATIONS } from '../../../storage/tables';
import { STREAM_HOST } from '../../../stream-host/stream-host';
import type { WorkTurn } from '../../engine/chat-stream-executor';
import { tasksIn } from '../../engine/work-state';
import { isNewer, withOffer, withRow } from './merge-rows';
import { tombstoneStatements } from './tombstones';

/** Rows of one account, from its list or from the answer to a change. */
export interface Rows {
  readonly serverId: string;
  readonly epoch: string;
  readonly rows: readonly ListedConversation[];
}

/** Takes a server's rows into the stored conversations. Call it during a turn of the executor. */
@Injectable({ providedIn: 'root' })
export class RowStore {
  readonly #db = inject(Database);
  readonly #host = inject(STREAM_HOST);
  readonly #conversations = inject(ConversationRepository);
  readonly #visibility = inject(AppVisibility);
  /** The tombstones that this run has taken, so that an answer which was already on its way revives nothing. */
  readonly #deleted = new Set<string>();

  /** Stores the rows, in one transaction with the statements in `alongside`. */
  async store(
    work: WorkTurn,
    { serverId, epoch, rows }: Rows,
    alongside: readonly Statement[],
  ): Promise<void> {
    const keyOf = ({ id }: ListedConversation): string => JSON.stringify([serverId, epoch, id]);
    const find = this.#finder(serverId);
    const deleted = rows.flatMap((row) => (row.deleted && find(row)) || []);
    const live = rows.filter(
      (row): row is ConversationRow => !row.deleted && !this.#deleted.has(keyOf(row)),
    );
    const tasks = deleted.flatMap(({ id }) => tasksIn(work, id));
    await this.#db.write([
      ...live.flatMap((row) => this.#statementsFor(serverId, row, epoch, find(row))),
      ...tombstoneStatements(deleted, tasks),
      ...alongside,
    ]);
    for (const row of rows) if (row.deleted) this.#deleted.add(keyOf(row));
    work.remove((each) => tasks.some((task) => task === each));
    for (const { requestId } of tasks) await this.#host.discard({ serverId, requestId });
  }

  /** Finds the conversation that a row is about. One on the session protocol may know only its session. */
  #finder(serverId: string): (row: ListedConversation) => Conversation | undefined {
    const unlinked = this.#conversations
      .ofServer(serverId)
      .filter(({ remoteId }) => remoteId === undefined);
    return (row) =>
      this.#conversations.byRemoteId(serverId, row.id) ??
      unlinked.find(
        ({ id, sessionId }) =>
          id === row.id ||
          (!row.deleted && sessionId !== undefined && sessionId === row.session_id),
      );
  }

  #statementsFor(
    serverId: string,
    row: ConversationRow,
    epoch: string,
    known?: Conversation,
  ): Statement[] {
    if (!known) {
      const id = this.#conversations.idFor(serverId, row.id);
      return [
        CONVERSATIONS.insert(withRow(newConversation(id, { serverId }, 'task', ''), row, epoch)),
      ];
    }
    if (known.erased || !isNewer(row, epoch, known)) return [];
    // An older version deleted on one device only, so such a deletion must never reach the server.
    if (known.remoteId === undefined && known.deleted) return [];
    const after = withRow(
      known.remoteId === undefined ? withOffer(known, row.id) : known,
      row,
      epoch,
    );
    return updateOf(known, this.#visibility.sees(known.id) ? asRead(after) : after);
  }
}
