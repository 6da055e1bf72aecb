import type { AgentOptions, Command } from '../../src/protocol/agent-options.ts';
import type { Database } from './database.ts';

/** What each agent last offered in each folder. */
export class RememberedOptions {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  get(agent: string, folder: string): AgentOptions | undefined {
    const sql = 'SELECT options FROM agent_options WHERE agent = ? AND folder = ?';
    const row = this.#db.get<{ options: string }>(sql, agent, folder);
    return row && JSON.parse(row.options);
  }

  keep(agent: string, folder: string, options: AgentOptions): void {
    this.#db.run(
      `INSERT INTO agent_options VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET options = excluded.options WHERE options != excluded.options`,
      agent,
      folder,
      JSON.stringify(options),
    );
  }

  /** A conversation's commands are its folder's. Its settings are its own, so those are not kept. */
  keepCommands(agent: string, folder: string, commands: Command[]): void {
    const known = this.get(agent, folder);
    if (known) this.keep(agent, folder, { ...known, commands });
  }
}
