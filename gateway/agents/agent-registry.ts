import { readdirSync } from 'node:fs';
import { basename, isAbsolute, join, relative, sep } from 'node:path';
import type { AgentInfo, AgentSession, Folder } from '../../src/protocol/task-api.ts';
import { HttpError } from '../errors.ts';
import type { Agent } from './agent.ts';
import { missingFolderMessage, realFolder } from './folders.ts';

export interface NamedAgent {
  readonly id: string;
  readonly name: string;
  readonly agent: Agent;
  /** Where the agent works, unless a conversation chooses another folder. */
  readonly folder: string;
  /** The real paths of the folders under which a conversation may choose its own. */
  readonly roots: readonly string[];
}

/** The gateway's agents, and the folders that each may work in. The first is the default. */
export class AgentRegistry {
  #all: readonly NamedAgent[];
  /** Agents that a reload removed. They may still be finishing a task. */
  readonly #retired = new Set<Agent>();

  constructor(agents: readonly NamedAgent[]) {
    this.#all = agents;
  }

  get all(): readonly NamedAgent[] {
    return this.#all;
  }

  /** Swaps in a new list. An agent that is not on it finishes its running tasks. */
  replace(agents: readonly NamedAgent[]): void {
    for (const { agent } of this.#all) {
      if (agents.some((kept) => kept.agent === agent)) continue;
      agent.retire?.();
      this.#retired.add(agent);
    }
    this.#all = agents;
  }

  get(id?: string): NamedAgent {
    const found = id === undefined ? this.all[0] : this.all.find((agent) => agent.id === id);
    if (!found) throw new HttpError(400, 'unknown_agent', `The server has no agent named ${id}`);
    return found;
  }

  list(): AgentInfo[] {
    return this.all.map(({ id, name, agent, folder, roots }, index) => ({
      id,
      name,
      default: index === 0,
      accepts: [...agent.accepts],
      ...(agent.editsFiles && { files: true, folder }),
      has_folders: roots.length > 0,
      ...(agent.steers && { steer: true }),
    }));
  }

  /** The real path of a folder that the user chose, which must lie under the agent's roots. */
  resolveFolder(id: string, path?: string): string | undefined {
    if (path === undefined) return undefined;
    const real = this.#realIfAllowed(id, path);
    if (real) return real;
    const missing = isAbsolute(path) && this.#covers(id, path) && !realFolder(path);
    const cause = missing
      ? missingFolderMessage(path)
      : `${path} is not one of the agent's folders`;
    throw new HttpError(400, 'unknown_folder', cause);
  }

  /** The agent's roots, or the visible subfolders of `path`. */
  listFolders(id: string, path?: string): Folder[] {
    const parent = this.resolveFolder(id, path);
    const paths = parent
      ? readdirSync(parent, { withFileTypes: true })
          .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
          .map(({ name }) => join(parent, name))
      : this.get(id).roots;
    return paths.map((each) => ({ path: each, name: basename(each) || each }));
  }

  async listSessions(id: string): Promise<AgentSession[]> {
    const sessions = (await this.get(id).agent.sessions?.()) ?? [];
    return sessions.filter(({ folder }) => this.#realIfAllowed(id, folder));
  }

  close(): void {
    for (const { agent } of this.all) agent.close?.();
    for (const agent of this.#retired) agent.close?.();
  }

  #realIfAllowed(id: string, path: string): string | undefined {
    const real = isAbsolute(path) ? realFolder(path) : undefined;
    return real && this.#covers(id, real) ? real : undefined;
  }

  /** Whether a path, taken as it is written, is the agent's folder or lies under its roots. */
  #covers(id: string, path: string): boolean {
    const { folder, roots } = this.get(id);
    return path === folder || roots.some((root) => relative(root, path).split(sep)[0] !== '..');
  }
}
