import { sql, type Statement } from '../../../storage/database';
import { FETCHED_TABLES, SWEEP } from '../../../storage/erasure';
import type { Conversation, Outcome } from '../../../storage/records';
import { CONVERSATIONS, MESSAGES, PENDING_TASKS } from '../../../storage/tables';
import type { LiveTask } from '../../engine/work-state';
import { CONVERSATION_DELETED } from '../task-result';

const NOT_RUN: Outcome = { kind: 'failed', code: CONVERSATION_DELETED, error: '' };

const NOTHING_OF_THE_SERVERS = {
  ...{ title: '', pinned: false, archived: false, unread: false, hasEarlier: false },
  ...{ listed: undefined, outbox: undefined, report: undefined, owesDelete: undefined },
  ...{ heardRev: undefined, tasksRev: undefined, lowestOrder: undefined, sessionId: undefined },
};

/**
 * Erases conversations that the server has deleted, with their pending `tasks`, which it has stopped.
 * One that holds a draft or a message that never ran keeps just those, and is marked as gone.
 */
export function tombstoneStatements(
  conversations: readonly Conversation[],
  tasks: readonly LiveTask[],
): Statement[] {
  if (conversations.length === 0) return [];
  const unsent = tasks.filter(
    ({ state, stopped, text, attachments }) =>
      state !== 'started' && !stopped && (text || attachments.length),
  );
  return [
    ...unsent.map(({ conversationId, requestId: id }) =>
      MESSAGES.update({ conversationId, id, outcome: NOT_RUN }),
    ),
    ...tasks.map(({ requestId }) => PENDING_TASKS.delete({ requestId })),
    ...conversations.flatMap(({ id }) => [
      CONVERSATIONS.update({ id, gone: true, ...NOTHING_OF_THE_SERVERS }),
      ...FETCHED_TABLES.map((table) => sql(`DELETE FROM ${table} WHERE conversation_id = ?`, id)),
      sql(
        `DELETE FROM messages WHERE conversation_id = ? AND json_extract(outcome, '$.code') IS NOT ?`,
        id,
        CONVERSATION_DELETED,
      ),
      sql(
        `UPDATE conversations SET erased = 1, deleted = 1 WHERE id = ?
          AND NOT EXISTS (SELECT 1 FROM messages WHERE conversation_id = conversations.id)
          AND NOT EXISTS (SELECT 1 FROM drafts
            WHERE conversation_id = conversations.id
              AND (text <> '' OR attachments <> '[]' OR comments <> '[]'))`,
        id,
      ),
    ]),
    ...SWEEP,
  ];
}
