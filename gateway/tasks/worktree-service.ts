import { join } from 'node:path';
import type { WorktreeStatus } from '../../src/protocol/changes-api.ts';
import { HttpError, messageOf } from '../errors.ts';
import { GitError } from '../git/git.ts';
import { addWorktree, countUncommitted, countUnmerged, removeWorktree } from '../git/worktree.ts';
import { Serial } from '../serial.ts';
import type { Conversation } from '../store/conversations.ts';
import type { Worktree } from '../store/worktrees.ts';
import type { Core } from './core.ts';

/** Gives a conversation a git worktree of its own, and removes it without losing work. */
export class WorktreeService {
  readonly #core: Core;
  readonly #root: string;
  readonly #removals = new Serial();

  constructor(core: Core, data: string) {
    this.#core = core;
    this.#root = join(data, 'worktrees');
  }

  /** Whether the conversation has asked for a worktree that is not made yet. */
  isWanted({ id }: Conversation): boolean {
    return this.#core.store.worktrees.of(id)?.state === 'wanted';
  }

  async make(conversation: Conversation, folder: string): Promise<void> {
    const worktree = await addWorktree(folder, this.#root).catch((cause: unknown) => {
      throw new Error('Cannot make a worktree', { cause });
    });
    this.#core.store.worktrees.set(conversation, worktree);
  }

  status(conversation: Conversation): Promise<WorktreeStatus> {
    return statusOf(this.#require(conversation));
  }

  /** The conversation then goes on in the folder that the worktree was made from. */
  remove(conversation: Conversation, discard: boolean): Promise<WorktreeStatus> {
    const { store, runs, registry, changes } = this.#core;
    return this.#removals.run(async () => {
      const worktree = this.#require(conversation);
      using _held = runs.hold(conversation.id);
      return await changes.claim(worktree.path, async () => {
        const status = await statusOf(worktree);
        if (status.uncommitted > 0 && !discard)
          throw hasWork('The worktree has files that are not committed');
        await removeWorktree(worktree, discard).catch((error: unknown) => {
          throw error instanceof GitError
            ? hasWork(`Git keeps the worktree: ${error.message}`)
            : error;
        });
        // The agent's session belongs to the folder that is gone.
        for (const { agent } of registry.all) agent.forget?.(conversation.id);
        store.worktrees.set(conversation, undefined);
        return { ...status, removed: true };
      });
    });
  }

  /** Removes the worktrees of deleted conversations. One that holds work is left to the user. */
  removeOrphans(): Promise<void> {
    const { store, changes, logger, closed } = this.#core;
    const removals = this.#removals.run(async () => {
      for (const conversation of closed.aborted ? [] : store.worktrees.orphaned()) {
        const worktree = store.worktrees.of(conversation.id);
        if (worktree?.state === 'made') {
          const removal = changes.claim(worktree.path, async () => {
            if ((await countUncommitted(worktree)) > 0) throw new Error('It has uncommitted files');
            await removeWorktree(worktree, false);
          });
          await removal.catch((error: unknown) => {
            const facts = { path: worktree.path, cause: messageOf(error) };
            logger.warn(facts, 'The worktree of a deleted conversation is kept');
          });
        }
        if (closed.aborted) return;
        store.worktrees.set(conversation, undefined);
      }
    });
    return removals.catch((error: unknown) =>
      logger.error({ err: error }, 'Cannot remove worktrees'),
    );
  }

  #require({ id }: Conversation): Worktree {
    const worktree = this.#core.store.worktrees.of(id);
    if (worktree?.state === 'made') return worktree;
    throw new HttpError(404, 'no_worktree', 'This conversation has no worktree of its own');
  }
}

function hasWork(message: string): HttpError {
  return new HttpError(409, 'worktree_has_work', message);
}

async function statusOf(worktree: Worktree): Promise<WorktreeStatus> {
  const { path, branch } = worktree;
  const [uncommitted, unmerged = 0] = await Promise.all([
    countUncommitted(worktree),
    countUnmerged(worktree),
  ]);
  return { path, branch, uncommitted, unmerged, removed: false };
}
