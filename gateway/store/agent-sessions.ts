import { OWNER } from './access.ts';
import type { Database } from './database.ts';

/** Whose each of the agents' own sessions is. An agent keeps them all together, and for good. */
export class AgentSessions {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  assign(user: string, agent: string, id: string): void {
    this.#db.run('INSERT OR REPLACE INTO agent_sessions VALUES (?, ?, ?)', id, agent, user);
  }

  /** A session that no conversation has used was made at the desk, so it is the owner's. */
  belongsTo(user: string, agent: string, id: string): boolean {
    // Two of the gateway's agents may be one program, and list each other's sessions.
    const sql = 'SELECT user FROM agent_sessions WHERE id = ? ORDER BY agent = ? DESC';
    return user === (this.#db.get<{ user: string }>(sql, id, agent)?.user ?? OWNER);
  }
}
