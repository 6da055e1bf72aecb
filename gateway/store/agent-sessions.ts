import { OWNER } from './access.ts';
import type { Database } from './database.ts';

/** Records which user owns each agent session, because an agent does not know our users. */
export class AgentSessions {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  assign(user: string, agent: string, id: string): void {
    this.#db.run('INSERT OR REPLACE INTO agent_sessions VALUES (?, ?, ?)', id, agent, user);
  }

  /** A session with no record was made outside the gateway, so it belongs to the owner. */
  belongsTo(user: string, agent: string, id: string): boolean {
    // Two of the gateway's agents may be one program, and list each other's sessions.
    const sql = 'SELECT user FROM agent_sessions WHERE id = ? ORDER BY agent = ? DESC';
    return user === (this.#db.get<{ user: string }>(sql, id, agent)?.user ?? OWNER);
  }
}
