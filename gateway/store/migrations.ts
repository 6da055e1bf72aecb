import type { DatabaseSync } from 'node:sqlite';
import { migrateToVersion3 } from './version-3.ts';

/**
 * Entry n takes the store from version n to n + 1. Add to the end, and never edit a released one.
 * Columns that hold free text hold it as JSON, which keeps NULs and lone surrogates.
 */
export const MIGRATIONS: readonly (string | ((db: DatabaseSync) => void))[] = [
  `
  CREATE TABLE conversations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user TEXT NOT NULL,
    key TEXT,
    parent_id INTEGER REFERENCES conversations,
    title TEXT NOT NULL,
    agent TEXT NOT NULL,
    folder TEXT,
    agent_session TEXT,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    UNIQUE (user, key)
  ) STRICT;
  CREATE INDEX conversations_by_parent ON conversations (parent_id);

  CREATE TABLE tasks (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    user TEXT NOT NULL,
    request_id TEXT NOT NULL,
    conversation_id INTEGER REFERENCES conversations,
    fingerprint TEXT,
    agent TEXT,
    trace_id TEXT NOT NULL,
    status TEXT NOT NULL,
    expired INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    ended_at INTEGER,
    attachments TEXT NOT NULL,
    text TEXT NOT NULL,
    ending TEXT,
    UNIQUE (user, request_id)
  ) STRICT;
  CREATE INDEX tasks_by_conversation ON tasks (conversation_id, seq);
  CREATE INDEX tasks_unfinished ON tasks (user) WHERE ended_at IS NULL;

  CREATE TABLE events (
    task_seq INTEGER NOT NULL,
    id INTEGER NOT NULL,
    type TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (task_seq, id)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE attachments (
    user TEXT NOT NULL,
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    type TEXT NOT NULL,
    size INTEGER NOT NULL,
    file TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    PRIMARY KEY (user, id)
  ) STRICT;

  CREATE TABLE devices (
    id TEXT PRIMARY KEY,
    user TEXT NOT NULL,
    token_hash TEXT NOT NULL UNIQUE,
    created_at INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE pairing_codes (
    code_hash TEXT PRIMARY KEY,
    user TEXT NOT NULL,
    expires_at INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
  `,
  `
  CREATE TABLE agent_sessions (
    id TEXT NOT NULL,
    agent TEXT NOT NULL,
    user TEXT NOT NULL,
    PRIMARY KEY (id, agent)
  ) STRICT;
  INSERT OR IGNORE INTO agent_sessions
    SELECT agent_session, agent, user FROM conversations WHERE agent_session NOT NULL ORDER BY id;

  -- The error of a task that had started gains its text. The deltas are joined as JSON, between
  -- their quotes, because a delta may end in half a character.
  UPDATE tasks SET ending = json_set(ending, '$.text', json('"' || (
    SELECT coalesce(group_concat(substr(piece, 2, length(piece) - 2), '' ORDER BY id), '')
    FROM (SELECT id, data -> 'text' AS piece FROM events WHERE task_seq = seq AND type = 'delta')
  ) || '"'))
  WHERE status = 'failed' OR (
    status = 'cancelled' AND EXISTS (SELECT 1 FROM events WHERE task_seq = seq AND type = 'typing')
  );
  `,
  migrateToVersion3,
  `
  CREATE TABLE push_subscriptions (
    token_hash TEXT PRIMARY KEY,
    user TEXT NOT NULL,
    endpoint TEXT NOT NULL,
    p256dh TEXT NOT NULL,
    auth TEXT NOT NULL,
    failures INTEGER NOT NULL DEFAULT 0,
    retry_at INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE TRIGGER revoking_ends_push AFTER DELETE ON devices BEGIN
    DELETE FROM push_subscriptions WHERE token_hash = old.token_hash;
  END;

  CREATE TABLE due_pushes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token_hash TEXT NOT NULL REFERENCES push_subscriptions ON DELETE CASCADE,
    task_seq INTEGER NOT NULL,
    ask_id TEXT,
    rev INTEGER NOT NULL,
    created_at INTEGER NOT NULL
  ) STRICT;
  `,
  `
  ALTER TABLE devices ADD COLUMN name TEXT NOT NULL DEFAULT '';
  ALTER TABLE devices ADD COLUMN last_used_at INTEGER;
  ALTER TABLE pairing_codes ADD COLUMN made_by TEXT;
  CREATE TRIGGER revoking_ends_codes AFTER DELETE ON devices BEGIN
    DELETE FROM pairing_codes WHERE made_by = old.id;
  END;
  DROP TABLE tool_titles;
  `,
  `
  CREATE TABLE recent_text (
    task_seq INTEGER NOT NULL,
    id INTEGER NOT NULL,
    type TEXT NOT NULL,
    data TEXT NOT NULL
  ) STRICT;
  `,
];
