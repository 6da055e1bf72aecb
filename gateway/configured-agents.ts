import { isDeepStrictEqual } from 'node:util';
import { AcpAgent } from './agents/acp/acp-agent.ts';
import { AgentRegistry, type NamedAgent } from './agents/agent-registry.ts';
import type { Agent } from './agents/agent.ts';
import { ChatCompletionsAgent } from './agents/chat-completions/chat-completions-agent.ts';
import { DemoAgent } from './agents/demo.ts';
import { ExecAgent } from './agents/exec.ts';
import { PRESETS, type PresetId } from './agents/presets.ts';
import { messageOf } from './errors.ts';

/** What answers an agent's messages. */
export type AgentSource =
  | { readonly kind: 'preset'; readonly preset: PresetId }
  | { readonly kind: 'acp' | 'exec'; readonly command: string }
  | {
      readonly kind: 'openai';
      readonly url: string;
      readonly model: string;
      readonly keyVariable: string;
    }
  | { readonly kind: 'demo' };

/** An agent as the flags or the config file describe it. */
export interface AgentEntry extends Omit<NamedAgent, 'agent'> {
  readonly source: AgentSource;
}

/** Keeps a registry of agents in step with the entries that describe them. */
export class ConfiguredAgents {
  readonly registry = new AgentRegistry([]);
  #current: readonly (AgentEntry & NamedAgent)[] = [];

  constructor(entries: readonly AgentEntry[]) {
    this.replace(entries);
  }

  /** An agent whose source and folder are unchanged is kept, along with its open sessions. */
  replace(entries: readonly AgentEntry[]): void {
    this.#current = entries.map((entry) => {
      const kept = this.#current.find(
        ({ id, source, folder }) =>
          id === entry.id && folder === entry.folder && isDeepStrictEqual(source, entry.source),
      );
      return { ...entry, agent: kept?.agent ?? createAgent(entry) };
    });
    this.registry.replace(this.#current);
  }

  /**
   * Tries each coding agent, so that a missing program or login is reported before the first message.
   * They start one at a time, because each takes a core for some seconds.
   */
  async checkPresets(report: (sentence: string) => void): Promise<void> {
    const checked = this.#current;
    for (const { source, agent, folder } of checked) {
      if (source.kind !== 'preset') continue;
      try {
        await agent.options?.(folder);
      } catch (error) {
        if (this.#current === checked) report(messageOf(error));
      }
      // A reload has begun a check of its own.
      if (this.#current !== checked) return;
    }
  }
}

function createAgent({ source, folder }: AgentEntry): Agent {
  switch (source.kind) {
    case 'preset':
      return new AcpAgent(PRESETS[source.preset], folder);
    case 'acp':
      return new AcpAgent(source.command, folder);
    case 'exec':
      return new ExecAgent(source.command);
    case 'openai':
      return new ChatCompletionsAgent(source.url, source.model, process.env[source.keyVariable]);
    case 'demo':
      return new DemoAgent();
  }
}
