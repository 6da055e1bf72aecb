import { randomUUID } from 'node:crypto';
import type { SettingValues } from '../../src/protocol/agent-options.ts';
import type { ConversationChange } from '../../src/protocol/conversation-api.ts';
import { titleOf } from '../../src/protocol/title.ts';
import { HttpError } from '../errors.ts';
import type { AgentSessions } from './agent-sessions.ts';
import type { Database } from './database.ts';
import type { Revisions } from './revisions.ts';

/** A conversation, which the session protocol calls a session. */
export interface Conversation {
  readonly id: number;
  readonly user: string;
  /** The `conversation_id`: the client's, or one that the gateway made. */
  readonly key: string;
  /** Set for a sub-agent. */
  readonly parentId: number | null;
  readonly title: string;
  readonly agent: string;
  readonly folder: string | null;
  /** The agent's own id for this conversation. */
  readonly agentSession: string | null;
  readonly createdAt: number;
  readonly updatedAt: number;
  /** Only a tombstone is left. */
  readonly deleted: 0 | 1;
}

export interface NewConversation {
  readonly user: string;
  readonly agent: string;
  readonly key?: string;
  readonly parentId?: number;
  readonly title?: string;
  readonly folder?: string;
  readonly agentSession?: string;
}

/** The columns that hold what users and agents choose. */
interface Choices {
  title: string;
  pinned: number;
  archived: number;
  read_rev: number;
  renamed: number;
  edited: string;
  settings: string;
}

const COLUMNS = `id, user, key, parent_id AS parentId, title, agent, folder,
  agent_session AS agentSession, created_at AS createdAt, updated_at AS updatedAt, deleted`;
const SELECT = `SELECT ${COLUMNS} FROM conversations`;

/** Stores conversations. Each change that a device can see takes a revision. */
export class Conversations {
  readonly #db: Database;
  readonly #revisions: Revisions;
  readonly #agentSessions: AgentSessions;

  constructor(db: Database, revisions: Revisions, agentSessions: AgentSessions) {
    this.#db = db;
    this.#revisions = revisions;
    this.#agentSessions = agentSessions;
  }

  /** Refuses one that would continue another user's agent session. */
  create(start: NewConversation): Conversation {
    const { user, agent, agentSession } = start;
    if (agentSession && !this.#agentSessions.belongsTo(user, agent, agentSession)) {
      throw new HttpError(400, 'unknown_agent_session', 'The agent has no such session of yours');
    }
    return this.#db.transaction(
      () =>
        this.#db.get(
          `INSERT INTO conversations (user, agent, key, parent_id, title, folder, agent_session, rev, created_at, updated_at)
           VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?9) RETURNING ${COLUMNS}`,
          user,
          agent,
          start.key ?? randomUUID(),
          start.parentId ?? null,
          titleOf(start.title ?? ''),
          start.folder ?? null,
          agentSession ?? null,
          this.#revisions.next(user),
          Date.now(),
        ) as Conversation,
    );
  }

  /** Undefined if it has been deleted. */
  byId(id: number): Conversation | undefined {
    return this.#db.get(`${SELECT} WHERE id = ? AND NOT deleted`, id);
  }

  /** It finds a deleted one too, because a key is never used again. */
  byKey(user: string, key: string): Conversation | undefined {
    return this.#db.get(`${SELECT} WHERE user = ? AND key = ?`, user, key);
  }

  /** A user's conversations without the sub-agents, newest first. */
  roots(user: string, limit = -1, offset = 0): Conversation[] {
    const sql = `${SELECT} WHERE user = ? AND parent_id IS NULL AND NOT deleted
      ORDER BY updated_at DESC, id DESC LIMIT ? OFFSET ?`;
    return this.#db.all(sql, user, limit, offset);
  }

  children(id: number): Conversation[] {
    return this.#db.all(`${SELECT} WHERE parent_id = ? AND NOT deleted ORDER BY id`, id);
  }

  /** Counts a conversation's ancestors. */
  depth({ parentId }: Conversation): number {
    const parent = parentId === null ? undefined : this.byId(parentId);
    return parent ? 1 + this.depth(parent) : 0;
  }

  settingsOf(id: number): SettingValues {
    const sql = 'SELECT settings FROM conversations WHERE id = ?';
    return JSON.parse(this.#db.get<Choices>(sql, id)?.settings ?? '{}');
  }

  /** The revision up to which the user has read a conversation, on any device. */
  readRevOf(id: number): number {
    const sql = 'SELECT read_rev FROM conversations WHERE id = ?';
    return this.#db.get<Choices>(sql, id)?.read_rev ?? 0;
  }

  /** Prepares for a new task, whose revision covers this. With no title, it takes one from `text`. */
  touch(id: number, text = ''): void {
    this.#db.run(
      `UPDATE conversations SET updated_at = ?, archived = 0, title = iif(title = '', ?, title)
       WHERE id = ? AND NOT deleted`,
      Date.now(),
      titleOf(text),
      id,
    );
  }

  noteTaskChange(id: number | null, rev: number): void {
    this.#db.run('UPDATE conversations SET rev = ? WHERE id = ? AND NOT deleted', rev, id);
  }

  noteResult(id: number | null, rev: number): void {
    const sql = 'UPDATE conversations SET result_rev = ?, updated_at = ? WHERE id = ?';
    this.#db.run(sql, rev, Date.now(), id);
  }

  /** Applies a user's change. An offer sets only the fields that no user has set. */
  change(id: number, { offer, read_rev = 0, settings, ...wanted }: ConversationChange): void {
    this.#update(id, (row, user) => {
      const edited = new Set<string>(JSON.parse(row.edited));
      const choose = <Name extends 'title' | 'pinned' | 'archived'>(
        name: Name,
        read: (change: ConversationChange) => Choices[Name] | undefined,
      ): boolean => {
        const offered = edited.has(name) ? undefined : read(offer ?? {});
        // An offer of what is there already says nothing, so another device's offer still counts.
        const value = read(wanted) ?? (offered === row[name] ? undefined : offered);
        if (value === undefined) return false;
        row[name] = value;
        edited.add(name);
        return true;
      };
      if (choose('title', ({ title = '' }) => titleOf(title) || undefined)) row.renamed = 1;
      choose('pinned', ({ pinned }) => bitOf(pinned));
      choose('archived', ({ archived }) => bitOf(archived));
      row.edited = JSON.stringify([...edited]);
      row.read_rev = Math.max(row.read_rev, Math.min(read_rev, this.#revisions.current(user)));
      row.settings = JSON.stringify({ ...JSON.parse(row.settings), ...settings });
    });
  }

  rename(id: number, title: string): void {
    this.change(id, { title });
  }

  /** Takes the agent's own title, unless the user has chosen one. */
  suggestTitle(id: number, title: string): void {
    this.#update(id, (row) => {
      if (!row.renamed) row.title = titleOf(title) || row.title;
    });
  }

  setAgentSession(id: number, agentSession: string): void {
    const sql = 'UPDATE conversations SET agent_session = ? WHERE id = ? AND NOT deleted';
    this.#db.run(sql, agentSession, id);
  }

  /** Leaves tombstones of a conversation and its sub-agents, and returns them as they were. */
  delete(conversation: Conversation): Conversation[] {
    if (conversation.deleted) return [];
    const { id, user } = conversation;
    return this.#db.transaction(() => {
      this.#db.run(
        `UPDATE conversations SET deleted = 1, rev = ?, title = '', folder = NULL,
           agent_session = NULL, settings = '{}' WHERE id = ?`,
        this.#revisions.next(user),
        id,
      );
      this.#db.run('INSERT INTO erasures VALUES (?)', id);
      return [conversation, ...this.children(id).flatMap((child) => this.delete(child))];
    });
  }

  /** Lets `edit` change a row's choices, and takes a revision if it did. */
  #update(id: number, edit: (row: Choices, user: string) => void): void {
    this.#db.transaction(() => {
      const found = this.#db.get<Choices & { user: string }>(
        `SELECT user, title, pinned, archived, read_rev, renamed, edited, settings
         FROM conversations WHERE id = ? AND NOT deleted`,
        id,
      );
      if (!found) return;
      const row = { ...found };
      edit(row, found.user);
      if (JSON.stringify(row) === JSON.stringify(found)) return;
      this.#db.run(
        `UPDATE conversations SET title = ?, pinned = ?, archived = ?, read_rev = ?, renamed = ?,
           edited = ?, settings = ?, rev = ? WHERE id = ?`,
        ...[row.title, row.pinned, row.archived, row.read_rev, row.renamed],
        ...[row.edited, row.settings, this.#revisions.next(found.user), id],
      );
    });
  }
}

function bitOf(flag: boolean | undefined): number | undefined {
  return flag === undefined ? undefined : Number(flag);
}
