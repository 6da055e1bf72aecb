import { randomUUID } from 'node:crypto';
import type { DatabaseSync } from 'node:sqlite';
import type { Tool } from '../../src/protocol/task-events.ts';
import { titleOf } from '../../src/protocol/title.ts';
import { compactTool, mergeTool, type ToolState } from './tool-state.ts';
import { VERSION_3_SCHEMA } from './version-3-schema.ts';

/** The ids of an expired task's events are lost. This is above any that a client can hold. */
const REBUILT_ID = 1_000_000_000;

/** Makes a store of version 2 one whose conversations can be shared between devices. */
export function migrateToVersion3(db: DatabaseSync): void {
  db.exec(VERSION_3_SCHEMA);
  db.prepare(`INSERT INTO settings VALUES ('gateway_id', ?)`).run(randomUUID());
  db.function('new_key', () => randomUUID());
  db.function('title_of', (json) => titleOf(JSON.parse(String(json))));
  assignRevisions(db);
  describeConversations(db);
  linkSubagents(db);
  moveToolBodies(db);
  db.exec(`
    UPDATE events SET subject = iif(type = 'plan', '', data ->> 'ask_id')
    WHERE type IN ('plan', 'ask', 'ask_done');

    INSERT INTO events (task_seq, id, type, data)
      SELECT seq, 1, 'ack', json_object('task_id', id) FROM tasks WHERE expired
      UNION ALL SELECT seq, 2, 'typing', '{}' FROM tasks WHERE expired AND started
      UNION ALL SELECT seq, ${REBUILT_ID}, ending ->> 'type', json_remove(ending, '$.type')
        FROM tasks WHERE expired;
  `);
}

/** Tasks take rising values from the times at which they were made, and conversations the next. */
function assignRevisions(db: DatabaseSync): void {
  const counters = new Map<unknown, number>();
  const next = (user: unknown, time: unknown): number => {
    const rev = Math.max((counters.get(user) ?? 0) + 1, Number(time));
    counters.set(user, rev);
    return rev;
  };
  const setTask = db.prepare('UPDATE tasks SET rev = ?1, position = ?1 WHERE seq = ?2');
  for (const task of db.prepare('SELECT seq, user, created_at FROM tasks ORDER BY seq').all()) {
    setTask.run(next(task['user'], task['created_at']), Number(task['seq']));
  }
  const setConversation = db.prepare('UPDATE conversations SET rev = ? WHERE id = ?');
  const conversations = db.prepare('SELECT id, user, updated_at FROM conversations ORDER BY 3, 1');
  for (const { id, user, updated_at } of conversations.all()) {
    setConversation.run(next(user, updated_at), Number(id));
  }
  const setCounter = db.prepare('INSERT INTO revisions VALUES (?, ?)');
  for (const [user, rev] of counters) setCounter.run(String(user), rev);
}

/** The gateway cannot know which conversations a device deleted, so all are archived, as read. */
function describeConversations(db: DatabaseSync): void {
  db.exec(`
    UPDATE conversations SET
      key = coalesce(key, new_key()),
      archived = 1,
      result_rev = (SELECT coalesce(max(rev), 0) FROM tasks
        WHERE conversation_id = conversations.id AND status IN ('completed', 'failed')),
      renamed = title != '' AND title IS NOT (SELECT title_of(text) FROM tasks
        WHERE conversation_id = conversations.id ORDER BY seq LIMIT 1);
    UPDATE conversations SET read_rev = result_rev;
    UPDATE conversations SET title = coalesce((
      SELECT title_of(json_quote(file.name)) FROM tasks
      JOIN attachments file ON file.user = tasks.user AND file.id = tasks.attachments ->> 0
      WHERE conversation_id = conversations.id ORDER BY seq LIMIT 1
    ), '') WHERE title = '';
  `);
}

/** A sub-agent's task has no fingerprint of its own, and has the trace id of the task that began it. */
function linkSubagents(db: DatabaseSync): void {
  db.exec(`
    UPDATE tasks AS child SET spawned_by = (
      SELECT max(parent.seq) FROM conversations own
      JOIN tasks parent ON parent.conversation_id = own.parent_id
      WHERE own.id = child.conversation_id AND parent.trace_id = child.trace_id
    ) WHERE fingerprint = '';

    UPDATE events SET data = json_set(data, '$.task_id', child.id, '$.request_id', child.request_id,
      '$.conversation_id', own.key, '$.order', child.position)
    FROM tasks child JOIN conversations own ON own.id = child.conversation_id
    WHERE task_seq = child.spawned_by AND type = 'subagent' AND data ->> 'session_id' = own.id;
  `);
}

/** A tool's events were updates, bodies and all. Each becomes the tool's compact state. */
function moveToolBodies(db: DatabaseSync): void {
  const idsOf = db.prepare(
    `SELECT id FROM events WHERE task_seq = ? AND type = 'tool' ORDER BY id`,
  );
  const read = db.prepare('SELECT data FROM events WHERE task_seq = ? AND id = ?');
  const write = db.prepare('UPDATE events SET data = ?, subject = ? WHERE task_seq = ? AND id = ?');
  const keepBody = db.prepare('INSERT INTO tool_bodies VALUES (?, ?, ?)');
  const keepTitle = db.prepare('INSERT INTO tool_titles VALUES (?, ?, ?)');
  for (const task of db.prepare('SELECT seq FROM tasks WHERE NOT expired').all()) {
    const seq = Number(task['seq']);
    const tools = new Map<string, ToolState>();
    for (const event of idsOf.all(seq)) {
      const id = Number(event['id']);
      const update: Tool = JSON.parse(String(read.get(seq, id)?.['data']));
      const subject = update.tool_id.toWellFormed();
      const tool = mergeTool(tools.get(subject), update);
      tools.set(subject, tool);
      write.run(JSON.stringify(compactTool(tool)), subject, seq, id);
    }
    for (const [subject, tool] of tools) {
      const { more, title } = compactTool(tool);
      if (more) keepBody.run(seq, subject, JSON.stringify(tool));
      if (title) keepTitle.run(seq, subject, title);
    }
  }
}
