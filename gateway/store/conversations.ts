import { titleOf } from '../../src/protocol/title.ts';
import { HttpError } from '../errors.ts';
import type { AgentSessions } from './agent-sessions.ts';
import type { Database } from './database.ts';

/** A conversation, which the session protocol calls a session. */
export interface Conversation {
  readonly id: number;
  readonly user: string;
  /** The client's `conversation_id`. */
  readonly key: string | null;
  /** Set for a sub-agent. */
  readonly parentId: number | null;
  readonly title: string;
  readonly agent: string;
  readonly folder: string | null;
  /** The agent's own id for this conversation. */
  readonly agentSession: string | null;
  readonly createdAt: number;
  readonly updatedAt: number;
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

const COLUMNS = `id, user, key, parent_id AS parentId, title, agent, folder,
  agent_session AS agentSession, created_at AS createdAt, updated_at AS updatedAt`;
const SELECT = `SELECT ${COLUMNS} FROM conversations`;

export class Conversations {
  readonly #db: Database;
  readonly #agentSessions: AgentSessions;

  constructor(db: Database, agentSessions: AgentSessions) {
    this.#db = db;
    this.#agentSessions = agentSessions;
  }

  /** Refuses one that would continue another user's agent session. */
  create(start: NewConversation): Conversation {
    const { user, agent, agentSession } = start;
    if (agentSession && !this.#agentSessions.belongsTo(user, agent, agentSession)) {
      throw new HttpError(400, 'unknown_agent_session', 'The agent has no such session of yours');
    }
    return this.#db.get(
      `INSERT INTO conversations (user, agent, key, parent_id, title, folder, agent_session, created_at, updated_at)
       VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?8) RETURNING ${COLUMNS}`,
      user,
      agent,
      start.key ?? null,
      start.parentId ?? null,
      titleOf(start.title ?? ''),
      start.folder ?? null,
      agentSession ?? null,
      Date.now(),
    ) as Conversation;
  }

  byId(id: number): Conversation | undefined {
    return this.#db.get(`${SELECT} WHERE id = ?`, id);
  }

  byKey(user: string, key: string): Conversation | undefined {
    return this.#db.get(`${SELECT} WHERE user = ? AND key = ?`, user, key);
  }

  /** A user's conversations without the sub-agents, newest first. */
  roots(user: string): Conversation[] {
    return this.#db.all(
      `${SELECT} WHERE user = ? AND parent_id IS NULL ORDER BY updated_at DESC, id DESC`,
      user,
    );
  }

  children(id: number): Conversation[] {
    return this.#db.all(`${SELECT} WHERE parent_id = ? ORDER BY id`, id);
  }

  /** Counts a conversation's ancestors. */
  depth({ parentId }: Conversation): number {
    const parent = parentId === null ? undefined : this.byId(parentId);
    return parent ? 1 + this.depth(parent) : 0;
  }

  /** Marks a conversation as just used. If it has no title yet, it takes one from `text`. */
  touch(id: number, text = ''): void {
    this.#db.run(
      `UPDATE conversations SET updated_at = ?, title = iif(title = '', ?, title) WHERE id = ?`,
      Date.now(),
      titleOf(text),
      id,
    );
  }

  rename(id: number, title: string): void {
    this.#db.run('UPDATE conversations SET title = ? WHERE id = ?', titleOf(title), id);
  }

  setAgentSession(id: number, agentSession: string): void {
    this.#db.run('UPDATE conversations SET agent_session = ? WHERE id = ?', agentSession, id);
  }
}
