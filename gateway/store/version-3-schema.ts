/** The tables of version 3. `version-3.ts` fills in what SQL alone cannot. */
export const VERSION_3_SCHEMA = `
  CREATE TABLE revisions (user TEXT PRIMARY KEY, rev INTEGER NOT NULL) STRICT;

  ALTER TABLE conversations ADD rev INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE conversations ADD pinned INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE conversations ADD archived INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE conversations ADD read_rev INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE conversations ADD result_rev INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE conversations ADD deleted INTEGER NOT NULL DEFAULT 0;
  -- Whether the user chose the title, which the agent's own then never replaces.
  ALTER TABLE conversations ADD renamed INTEGER NOT NULL DEFAULT 0;
  -- The names of the fields that a user has set since version 3, which an offer leaves alone.
  ALTER TABLE conversations ADD edited TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE conversations ADD settings TEXT NOT NULL DEFAULT '{}';
  ALTER TABLE conversations ADD worktree TEXT;
  ALTER TABLE conversations ADD undo_rev INTEGER;
  CREATE INDEX conversations_by_rev ON conversations (user, rev);
  CREATE INDEX conversations_by_time ON conversations (user, updated_at)
    WHERE parent_id IS NULL AND NOT deleted;

  -- The table is made anew so that its long texts stay last, where reading the rest skips them.
  ALTER TABLE tasks RENAME TO old_tasks;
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
    rev INTEGER NOT NULL DEFAULT 0,
    position INTEGER NOT NULL DEFAULT 0,
    origin TEXT NOT NULL DEFAULT 'user',
    started INTEGER NOT NULL DEFAULT 0,
    open_asks INTEGER NOT NULL DEFAULT 0,
    spawned_by INTEGER,
    after_request TEXT,
    settings TEXT,
    attachments TEXT NOT NULL,
    text TEXT NOT NULL,
    ending TEXT,
    UNIQUE (user, request_id)
  ) STRICT;
  INSERT INTO tasks (seq, id, user, request_id, conversation_id, fingerprint, agent, trace_id,
      status, expired, created_at, ended_at, attachments, text, ending, started)
    SELECT *, status = 'running' OR json_type(ending, '$.text') NOT NULL FROM old_tasks;
  DROP TABLE old_tasks;
  CREATE INDEX tasks_by_conversation ON tasks (conversation_id, seq);
  CREATE INDEX tasks_by_position ON tasks (conversation_id, position);
  CREATE INDEX tasks_by_rev ON tasks (conversation_id, rev);
  CREATE INDEX tasks_by_user ON tasks (user, position);
  CREATE INDEX tasks_by_spawner ON tasks (spawned_by) WHERE spawned_by NOT NULL;
  CREATE INDEX tasks_unfinished ON tasks (conversation_id, user) WHERE ended_at IS NULL;
  CREATE INDEX tasks_to_expire ON tasks (ended_at) WHERE NOT expired AND fingerprint NOT NULL;

  -- The id of the tool or the ask that an event is about. It is empty for the plan and the usage.
  ALTER TABLE events ADD subject TEXT;
  CREATE INDEX events_by_subject ON events (task_seq, type, subject) WHERE subject NOT NULL;

  -- The latest state of each tool that is too large for its events.
  CREATE TABLE tool_bodies (
    task_seq INTEGER NOT NULL,
    tool_id TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (task_seq, tool_id)
  ) STRICT;
  -- Search reads these instead of every event.
  CREATE TABLE tool_titles (
    task_seq INTEGER NOT NULL,
    tool_id TEXT NOT NULL,
    title TEXT NOT NULL,
    PRIMARY KEY (task_seq, tool_id)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE task_files (
    task_seq INTEGER NOT NULL,
    user TEXT NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (task_seq, id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX task_files_by_file ON task_files (user, id);
  INSERT OR IGNORE INTO task_files SELECT seq, user, value FROM tasks, json_each(attachments);
  CREATE INDEX attachments_to_expire ON attachments (created_at) WHERE file != '';

  -- The deleted conversations whose tasks have not all been erased yet.
  CREATE TABLE erasures (conversation_id INTEGER PRIMARY KEY) STRICT;

  -- An agent's own ids for a task's reply.
  CREATE TABLE message_ids (
    task_seq INTEGER NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (task_seq, id)
  ) STRICT, WITHOUT ROWID;

  -- The summary is null until the task's changes have been worked out.
  CREATE TABLE task_changes (
    task_seq INTEGER PRIMARY KEY,
    conversation_id INTEGER NOT NULL,
    folder TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    bytes INTEGER NOT NULL DEFAULT 0,
    expired INTEGER NOT NULL DEFAULT 0,
    summary TEXT,
    -- The files of a small change with their hunks, which go out with the task's events.
    files TEXT
  ) STRICT;
  CREATE INDEX task_changes_by_conversation ON task_changes (conversation_id);
  CREATE INDEX task_changes_kept ON task_changes (created_at) WHERE NOT expired;

  CREATE TABLE undos (
    seq INTEGER PRIMARY KEY,
    conversation_id INTEGER NOT NULL,
    request_id TEXT NOT NULL,
    task_seq INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    done INTEGER NOT NULL DEFAULT 0,
    -- Whether the agent has been told of it.
    told INTEGER NOT NULL DEFAULT 0,
    undo TEXT NOT NULL,
    UNIQUE (conversation_id, request_id)
  ) STRICT;
  CREATE INDEX undos_by_task ON undos (task_seq);

  CREATE TABLE agent_options (
    agent TEXT NOT NULL,
    folder TEXT NOT NULL,
    options TEXT NOT NULL,
    PRIMARY KEY (agent, folder)
  ) STRICT;
`;
