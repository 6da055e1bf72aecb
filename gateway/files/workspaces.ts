import type { Workspace } from '../../src/protocol/changes-api.ts';
import type { AgentRegistry, NamedAgent } from '../agents/agent-registry.ts';
import { missingFolderMessage, realFolder } from '../agents/folders.ts';
import type { ChangeTracker } from '../changes/tracker.ts';
import { HttpError } from '../errors.ts';
import { repositoryOf } from '../git/repository.ts';
import { hasCommit } from '../git/worktree.ts';
import type { Conversation } from '../store/conversations.ts';
import type { Store } from '../store/store.ts';
import { overlap } from './paths.ts';
import { ServedFolder } from './served-folder.ts';

const IN_USE_MS = 24 * 3_600_000;

/** Finds the folder that a conversation works in, or that a new one would. */
export class Workspaces {
  readonly #store: Store;
  readonly #registry: AgentRegistry;
  readonly #tracker: ChangeTracker;
  readonly #data: string;

  constructor(store: Store, registry: AgentRegistry, tracker: ChangeTracker, data: string) {
    this.#store = store;
    this.#registry = registry;
    this.#tracker = tracker;
    this.#data = data;
  }

  of({ id, agent, folder }: Conversation): ServedFolder {
    const named = this.#registry.all.find((each) => each.id === agent);
    return this.#serve(named, this.#store.worktrees.folderOf(id) ?? folder ?? undefined);
  }

  ofNew(agentId: string, folder?: string): ServedFolder {
    return this.#serve(this.#registry.get(agentId), this.#registry.resolveFolder(agentId, folder));
  }

  /** A message is likely to follow, so this also begins the folder's first snapshot. */
  async describe(agentId: string, folder?: string): Promise<Workspace> {
    if (!this.#registry.get(agentId).agent.editsFiles) {
      return { files: false, repository: false, can_worktree: false, in_use: false };
    }
    const { path } = this.ofNew(agentId, folder);
    const recent = this.#store.changes.foldersSince(Date.now() - IN_USE_MS);
    const in_use = this.#tracker.isRunningIn(path) || recent.some((each) => overlap(each, path));
    const repository = typeof (await repositoryOf(path)) !== 'string';
    if (repository) this.#tracker.warm(path);
    return { files: true, repository, can_worktree: repository && (await hasCommit(path)), in_use };
  }

  #serve(named: NamedAgent | undefined, chosen?: string): ServedFolder {
    if (!named?.agent.editsFiles) throw new HttpError(404, 'no_folder', 'This agent has no files');
    const folder = chosen ?? named.folder;
    const real = realFolder(folder);
    if (!real) throw new HttpError(404, 'no_folder', missingFolderMessage(folder));
    return new ServedFolder(real, this.#data);
  }
}
