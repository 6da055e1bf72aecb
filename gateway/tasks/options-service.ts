import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentOptions } from '../../src/protocol/agent-options.ts';
import type { NamedAgent } from '../agents/agent-registry.ts';
import { HttpError, messageOf } from '../errors.ts';
import type { Core } from './core.ts';

/** How long a slow agent is waited for, when its last answer can be given instead. */
const PATIENCE_MS = 2000;
const NONE: AgentOptions = { settings: [], commands: [] };

/** Finds what a new conversation would offer, and remembers it for when the agent cannot say. */
export class OptionsService {
  readonly #core: Core;
  /** The questions under way, by agent and folder. Asking may start a process, so they are shared. */
  readonly #asking = new Map<string, Promise<AgentOptions>>();

  constructor(core: Core) {
    this.#core = core;
  }

  async get(agentId: string, chosenFolder?: string): Promise<AgentOptions> {
    const { registry, store } = this.#core;
    const named = registry.get(agentId);
    const folder = registry.resolveFolder(agentId, chosenFolder) ?? named.folder;
    const remembered = store.agentOptions.get(agentId, folder);
    const key = JSON.stringify([agentId, folder]);
    const asking =
      this.#asking.get(key) ?? this.#ask(named, folder).finally(() => this.#asking.delete(key));
    this.#asking.set(key, asking);
    try {
      const fallback = remembered ? [sleep(PATIENCE_MS, remembered, { ref: false })] : [];
      return await Promise.race([asking, ...fallback]);
    } catch (error) {
      if (remembered) return remembered;
      throw new HttpError(424, 'agent_failed', messageOf(error));
    }
  }

  async #ask({ id, agent }: NamedAgent, folder: string): Promise<AgentOptions> {
    const options = (await agent.options?.(folder)) ?? NONE;
    if (!this.#core.closed.aborted) this.#core.store.agentOptions.keep(id, folder, options);
    return options;
  }
}
