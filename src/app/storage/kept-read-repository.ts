import { inject, Injectable } from '@angular/core';
import { ConversationRepository } from './conversation-repository';
import { Database, sql } from './database';
import { KEPT_READS, type KeptRead } from './tables';

const MOST_BYTES = 200 * 1024 * 1024;

/** Keeps the changes, folders and files that the user has opened, so that they open offline. */
@Injectable({ providedIn: 'root' })
export class KeptReadRepository {
  readonly #db = inject(Database);
  readonly #conversations = inject(ConversationRepository);

  async get(conversationId: string, route: string): Promise<KeptRead | undefined> {
    const clause = 'WHERE conversation_id = ? AND route = ?';
    const [row] = await this.#db.query(KEPT_READS.select(clause, conversationId, route));
    return row && KEPT_READS.read(row);
  }

  /** Never fails, because what could not be kept can still be shown. */
  async keep(read: KeptRead): Promise<void> {
    // The conversation may have been erased during the fetch.
    if (this.#conversations.all().get(read.conversationId)?.deleted !== false) return;
    await this.#db.write([KEPT_READS.insert(read)]).catch((error: unknown) => console.error(error));
  }

  /** Drops the oldest until the rest fit, and returns the ids of the files that remain. */
  async trim(): Promise<string[]> {
    const [first] = await this.#db.query(
      sql(
        `SELECT id FROM (SELECT rowid AS id, sum(size) OVER (ORDER BY rowid DESC) AS total FROM kept_reads)
        WHERE total > ? LIMIT 1`,
        MOST_BYTES,
      ),
    );
    if (first)
      await this.#db.write([sql('DELETE FROM kept_reads WHERE rowid <= ?', Number(first['id']))]);
    const rows = await this.#db.query(sql('SELECT file_id FROM kept_reads WHERE file_id NOT NULL'));
    return rows.map((row) => String(row['file_id']));
  }
}
