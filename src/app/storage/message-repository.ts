import { inject, Injectable } from '@angular/core';
import { QUERY_CHARS } from '../../protocol/word-search';
import { Database, sql, type Statement } from './database';
import type { Message } from './records';
import { DRAFTS, MESSAGES } from './tables';

/** Builds a pattern that ignores case, such as `*[aA]*`, because SQLite does so only for ASCII. */
function globOf(text: string): string {
  const classes = [...text].map((char) => {
    const cases = new Set(
      [char, char.toLowerCase(), char.toUpperCase()].filter((each) => [...each].length === 1),
    );
    return cases.size > 1 || '*?['.includes(char) ? `[${[...cases].join('')}]` : char;
  });
  return `*${classes.join('')}*`;
}

/** A message without its content. */
export type MessageOutline = Pick<
  Message,
  'id' | 'role' | 'ordinal' | 'outcome' | 'taskId' | 'serverOrder' | 'steeredInto'
>;

const OUTLINE =
  'SELECT id, role, ordinal, outcome, task_id, server_order, steered_into FROM messages';

/** Reads and searches messages. */
@Injectable({ providedIn: 'root' })
export class MessageRepository {
  readonly #db = inject(Database);

  /** Returns the last `count` messages before an ordinal, oldest first. */
  async page(
    conversationId: string,
    count: number,
    before = Number.MAX_SAFE_INTEGER,
  ): Promise<Message[]> {
    const clause = 'WHERE conversation_id = ? AND ordinal < ? ORDER BY ordinal DESC LIMIT ?';
    return (await this.#read(MESSAGES.select(clause, conversationId, before, count))).reverse();
  }

  /** Returns every message from an ordinal on, oldest first. */
  from(conversationId: string, ordinal = 0): Promise<Message[]> {
    const clause = 'WHERE conversation_id = ? AND ordinal >= ? ORDER BY ordinal';
    return this.#read(MESSAGES.select(clause, conversationId, ordinal));
  }

  async get(conversationId: string, id: string): Promise<Message | undefined> {
    return (
      await this.#read(MESSAGES.select('WHERE conversation_id = ? AND id = ?', conversationId, id))
    )[0];
  }

  /** Returns a task's message, and its reply if it has one. */
  ofTask(conversationId: string, taskId: string): Promise<Message[]> {
    return this.#read(
      MESSAGES.select('WHERE conversation_id = ? AND task_id = ?', conversationId, taskId),
    );
  }

  /** Returns the outline of every message in a conversation, oldest first. */
  outlines(conversationId: string): Promise<MessageOutline[]> {
    return this.#read(sql(`${OUTLINE} WHERE conversation_id = ? ORDER BY ordinal`, conversationId));
  }

  async outline(conversationId: string, id: string): Promise<MessageOutline | undefined> {
    const query = sql(`${OUTLINE} WHERE conversation_id = ? AND id = ?`, conversationId, id);
    return (await this.#read(query))[0];
  }

  /**
   * The newest messages that may hold every word, in any case. It reads parts and files as JSON, whose
   * field names match too, so the caller must look at what it gets.
   */
  candidates(query: string, skipped: number, count: number): Promise<Message[]> {
    const words = query.slice(0, QUERY_CHARS).match(/\S+/g) ?? [];
    if (words.length === 0) return Promise.resolve([]);
    const holds = '(text GLOB ? OR parts GLOB ? OR attachments GLOB ?)';
    const patterns = words.flatMap((word) => {
      const inJson = globOf(JSON.stringify(word).slice(1, -1));
      return [globOf(word), inJson, inJson];
    });
    const clause = `WHERE ${words.map(() => holds).join(' AND ')}
      AND conversation_id IN (SELECT id FROM conversations WHERE NOT deleted
        AND server_id IN (SELECT id FROM servers WHERE NOT signed_out))
      ORDER BY created_at DESC LIMIT ? OFFSET ?`;
    return this.#read(MESSAGES.select(clause, ...patterns, count, skipped));
  }

  /** The ids of the files that a message or a draft names, and of the pictures that a tool shows. */
  async attachmentIds(): Promise<string[]> {
    const rows = await this.#db.query(
      sql(
        `SELECT attachments FROM messages INDEXED BY messages_with_files WHERE attachments <> '[]'
        UNION SELECT attachments FROM drafts`,
      ),
    );
    const images = await this.#db.query(
      sql(
        `SELECT json_extract(image.value, '$.id') AS id
        FROM messages INDEXED BY messages_with_images,
          json_each(parts) AS part, json_each(part.value, '$.images') AS image
        WHERE instr(parts, '"images":[')`,
      ),
    );
    return [...rows.flatMap((row) => DRAFTS.read(row).attachments), ...images].map(({ id }) =>
      String(id),
    );
  }

  async #read(statement: Statement): Promise<Message[]> {
    return (await this.#db.query(statement)).map((row) => MESSAGES.read(row));
  }
}
