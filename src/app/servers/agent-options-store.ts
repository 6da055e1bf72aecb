import { inject, Injectable } from '@angular/core';
import type { AgentOptions } from '../../protocol/agent-options';
import { Database } from '../storage/database';
import type { ConversationStart } from '../storage/records';
import { AGENT_OPTIONS } from '../storage/tables';
import { ConversationClient } from './conversation-client';
import { agentOf, Servers } from './servers';

/** Fetches the settings and commands that an agent offers, and keeps them so that a chat can be set up offline. */
@Injectable({ providedIn: 'root' })
export class AgentOptionsStore {
  readonly #db = inject(Database);
  readonly #servers = inject(Servers);
  readonly #client = inject(ConversationClient);

  /** The options as last fetched: for that folder if there are any, or else for another. */
  async remembered(start: ConversationStart): Promise<AgentOptions | undefined> {
    const agent = this.#agentOf(start);
    if (!agent) return undefined;
    const clause = 'WHERE server_id = ? AND agent = ? ORDER BY folder = ? DESC, rowid DESC LIMIT 1';
    const [row] = await this.#db.query(
      AGENT_OPTIONS.select(clause, start.serverId, agent, start.folder ?? ''),
    );
    return row && AGENT_OPTIONS.read(row).options;
  }

  /** Asks the server. Undefined if it offers no options at all. */
  async fetch(start: ConversationStart): Promise<AgentOptions | undefined> {
    const { serverId, folder } = start;
    const agent = this.#agentOf(start);
    if (!agent) return undefined;
    const options = await this.#client.options(serverId, agent, folder);
    const known = (await this.remembered(start)) ?? { settings: [], commands: [] };
    if (JSON.stringify(options) !== JSON.stringify(known))
      await this.#db.write([
        AGENT_OPTIONS.insert({ serverId, agent, folder: folder ?? '', options }),
      ]);
    return options;
  }

  #agentOf({ serverId, agent }: ConversationStart): string | undefined {
    const server = this.#servers.get(serverId);
    return server?.features.includes('options') ? agentOf(server, agent)?.id : undefined;
  }
}
