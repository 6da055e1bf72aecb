import { sql, type Statement, type Value } from './database';

/** The tables with what a conversation's server has too. */
export const FETCHED_TABLES = ['tool_bodies', 'kept_reads'];

/** Deletes the messages, drafts and fetched details of the conversations that match a condition. */
export function eraseContent(where: string, ...values: Value[]): Statement[] {
  const owned = `conversation_id IN (SELECT id FROM conversations WHERE ${where})`;
  return ['messages', 'drafts', ...FETCHED_TABLES].map((table) =>
    sql(`DELETE FROM ${table} WHERE ${owned}`, ...values),
  );
}

/** Erases the conversations that match a condition, with their sub-agents. */
export function eraseConversations(where: string, ...values: Value[]): Statement[] {
  return [
    sql(`UPDATE conversations SET erased = 1, deleted = 1 WHERE ${where}`, ...values),
    ...SWEEP,
  ];
}

const ERASED_TREES = `
  WITH RECURSIVE tree (id, server_id, session_id, remote_id) AS (
    SELECT id, server_id, session_id, remote_id FROM conversations WHERE erased
    UNION
    SELECT child.id, child.server_id, child.session_id, child.remote_id
    FROM tree JOIN conversations child ON child.server_id = tree.server_id
      AND (child.parent_session_id = tree.session_id OR child.remote_parent = tree.remote_id))
  SELECT id FROM tree`;

const ERASED_SESSIONS = `
  (server_id, session_id) IN (SELECT server_id, session_id FROM conversations WHERE erased)`;

/**
 * Deletes what is left of erased conversations. A Stop or a deletion stays until the server confirms it.
 * A session's conversation keeps its ids, because the server's list would otherwise bring it back.
 */
export const SWEEP: readonly Statement[] = [
  sql(
    `UPDATE conversations SET erased = 1, deleted = 1, title = '', agent = NULL, folder = NULL,
      agent_session = NULL WHERE id IN (${ERASED_TREES}) AND id NOT IN (SELECT conversation_id FROM pending_tasks)`,
  ),
  sql(
    `UPDATE conversations SET title = '', listed = NULL, outbox = NULL, settings = NULL, report = NULL
      WHERE erased`,
  ),
  ...eraseContent('erased'),
  sql(`DELETE FROM sessions WHERE stop IS NULL AND ${ERASED_SESSIONS}`),
  sql(
    `DELETE FROM conversations WHERE erased AND session_id IS NULL AND owes_delete IS NOT 1
      AND id NOT IN (SELECT conversation_id FROM pending_tasks)`,
  ),
];
