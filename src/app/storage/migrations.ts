const columns = (table: string, ...definitions: string[]): string[] =>
  definitions.map((definition) => `ALTER TABLE ${table} ADD COLUMN ${definition}`);

/** Entry n takes the database from version n to n + 1. Add to the end, and never edit a released one. */
export const MIGRATIONS: readonly (readonly string[])[] = [
  [
    `CREATE TABLE servers (
      id TEXT PRIMARY KEY, base_url TEXT NOT NULL, name TEXT NOT NULL, user TEXT NOT NULL,
      protocol TEXT NOT NULL, protocols TEXT NOT NULL, features TEXT NOT NULL, agents TEXT NOT NULL,
      allow_cleartext INTEGER NOT NULL, signed_out INTEGER NOT NULL)`,
    `CREATE TABLE journal_positions (
      server_id TEXT PRIMARY KEY, epoch TEXT NOT NULL, seq INTEGER NOT NULL)`,
    `CREATE TABLE conversations (
      id TEXT PRIMARY KEY, server_id TEXT NOT NULL, protocol TEXT NOT NULL,
      title TEXT NOT NULL, renamed INTEGER NOT NULL DEFAULT 0,
      updated_at INTEGER NOT NULL, pinned INTEGER NOT NULL, unread INTEGER NOT NULL,
      deleted INTEGER NOT NULL, agent TEXT, folder TEXT, agent_session TEXT,
      session_id INTEGER, parent_session_id INTEGER, phase TEXT, has_earlier INTEGER NOT NULL,
      UNIQUE (server_id, session_id))`,
    `CREATE TABLE messages (
      conversation_id TEXT NOT NULL, id TEXT NOT NULL, ordinal REAL NOT NULL, role TEXT NOT NULL,
      created_at INTEGER NOT NULL, remote_id INTEGER, outcome TEXT, attachments TEXT NOT NULL,
      text TEXT NOT NULL, parts TEXT NOT NULL, PRIMARY KEY (conversation_id, id))`,
    `CREATE INDEX messages_in_order ON messages (conversation_id, ordinal)`,
    `CREATE TABLE pending_tasks (
      request_id TEXT PRIMARY KEY, conversation_id TEXT NOT NULL, server_id TEXT NOT NULL,
      protocol TEXT NOT NULL, ordinal REAL NOT NULL, text TEXT NOT NULL, attachments TEXT NOT NULL,
      created_at INTEGER NOT NULL, state TEXT NOT NULL, task_id TEXT, first_event_id TEXT,
      last_event_id TEXT, draft TEXT NOT NULL, needs_sync INTEGER NOT NULL, stopped INTEGER NOT NULL,
      answers TEXT NOT NULL, session_id INTEGER, after_message_id INTEGER)`,
    `CREATE TABLE sessions (
      server_id TEXT NOT NULL, session_id INTEGER NOT NULL, run TEXT, last_run TEXT,
      todos TEXT NOT NULL, queue TEXT NOT NULL, activities TEXT NOT NULL,
      needs_sync INTEGER NOT NULL, stop TEXT, answers TEXT NOT NULL,
      PRIMARY KEY (server_id, session_id))`,
    `CREATE TABLE drafts (
      conversation_id TEXT PRIMARY KEY, text TEXT NOT NULL, attachments TEXT NOT NULL)`,
  ],
  [
    `ALTER TABLE pending_tasks ADD COLUMN refusal TEXT`,
    `ALTER TABLE pending_tasks ADD COLUMN withdrawn INTEGER`,
    `ALTER TABLE messages ADD COLUMN late TEXT`,
    `ALTER TABLE conversations ADD COLUMN erased INTEGER`,
    `ALTER TABLE conversations ADD COLUMN takes_images INTEGER`,
    `ALTER TABLE sessions ADD COLUMN next_message_id INTEGER`,
    `ALTER TABLE drafts ADD COLUMN start TEXT`,
    // Version 1 did not record where a new chat's draft would go. It used the last server used.
    `UPDATE drafts SET start = (
      SELECT json_object('serverId', id) FROM servers
      ORDER BY signed_out, (SELECT max(updated_at) FROM conversations WHERE server_id = servers.id) DESC,
        rowid DESC LIMIT 1)
      WHERE conversation_id NOT IN (SELECT id FROM conversations)`,
  ],
  [
    ...columns('servers', 'gateway_id TEXT', 'moves_from TEXT'),
    ...columns('conversations', 'remote_id TEXT', 'remote_parent TEXT', 'spawned_by TEXT'),
    ...columns(
      'conversations',
      'listed TEXT',
      'outbox TEXT',
      'owes_delete INTEGER',
      'gone INTEGER',
    ),
    ...columns('conversations', 'heard_rev INTEGER', 'tasks_rev INTEGER', 'lowest_order INTEGER'),
    ...columns('conversations', 'archived INTEGER', 'settings TEXT', 'report TEXT'),
    ...columns(
      'messages',
      'task_id TEXT',
      'server_order INTEGER',
      'origin TEXT',
      'steered_into TEXT',
    ),
    ...columns('conversations', 'worktree INTEGER'),
    ...columns('drafts', 'comments TEXT'),
    ...columns('pending_tasks', 'frozen TEXT', 'descendants INTEGER', 'report TEXT'),
    `CREATE INDEX conversations_by_parent ON conversations (server_id, remote_parent)`,
    // Each start looks for the attachments in use. These save it from reading every message.
    `CREATE INDEX messages_with_files ON messages (attachments) WHERE attachments <> '[]'`,
    `CREATE INDEX messages_with_images ON messages (id) WHERE instr(parts, '"images":[')`,
    `CREATE TABLE list_positions (
      server_id TEXT PRIMARY KEY, epoch TEXT NOT NULL, rev INTEGER NOT NULL)`,
    `CREATE TABLE tool_bodies (
      conversation_id TEXT NOT NULL, task_id TEXT NOT NULL, tool_id TEXT NOT NULL, tool TEXT NOT NULL,
      PRIMARY KEY (conversation_id, task_id, tool_id))`,
    `CREATE TABLE kept_reads (
      conversation_id TEXT NOT NULL, route TEXT NOT NULL, size INTEGER NOT NULL, file_id TEXT, body TEXT,
      PRIMARY KEY (conversation_id, route))`,
    `CREATE TABLE agent_options (
      server_id TEXT NOT NULL, agent TEXT NOT NULL, folder TEXT NOT NULL, options TEXT NOT NULL,
      PRIMARY KEY (server_id, agent, folder))`,
    // Earlier versions built each post from its conversation. The patch drops the fields that are null.
    `UPDATE pending_tasks SET frozen = (
      SELECT json_patch('{}', json_object('agent', agent, 'folder', folder, 'agentSession', agent_session))
      FROM conversations WHERE id = conversation_id) WHERE protocol = 'task'`,
  ],
];
