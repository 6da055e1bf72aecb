import type { Release, SettingValues } from '../../src/protocol/agent-options.ts';
import type {
  ConversationChange,
  ListedConversation,
} from '../../src/protocol/conversation-api.ts';
import type { Agent } from '../agents/agent.ts';
import { HttpError, messageOf } from '../errors.ts';
import type { Conversation } from '../store/conversations.ts';
import type { Housekeeper } from '../store/housekeeper.ts';
import { ConversationHandle } from './conversation-handle.ts';
import type { Core } from './core.ts';
import { stopped } from './run.ts';
import type { WorktreeService } from './worktree-service.ts';

/** Finds, changes and deletes conversations, and passes them between the devices and the desk. */
export class ConversationService {
  readonly #core: Core;
  readonly #housekeeper: Housekeeper;
  readonly #worktrees: WorktreeService;
  /** The conversations that wait to be checked for desk turns. */
  readonly #toCatchUp = new Set<number>();
  /** Each check may start the agent, so an agent does one at a time. */
  readonly #catchingUp = new WeakMap<Agent, Promise<void>>();

  constructor(core: Core, housekeeper: Housekeeper, worktrees: WorktreeService) {
    this.#core = core;
    this.#housekeeper = housekeeper;
    this.#worktrees = worktrees;
  }

  /** Finds a user's conversation, and refuses one that is unknown or deleted. */
  get(user: string, key: string): Conversation {
    const found = this.#core.store.conversations.byKey(user, key);
    if (!found) {
      throw new HttpError(
        404,
        'unknown_conversation',
        'The server does not know this conversation',
      );
    }
    if (found.deleted) {
      throw new HttpError(410, 'conversation_deleted', 'This conversation was deleted');
    }
    return found;
  }

  /** Settings are stored only if the agent takes them. The rest of the change holds either way. */
  async change(
    conversation: Conversation,
    { settings = {}, ...rest }: ConversationChange,
  ): Promise<ListedConversation> {
    const { db, conversations, tasks, list } = this.#core.store;
    conversations.change(conversation.id, rest);
    if (Object.keys(settings).length > 0) {
      await this.#configure(conversation, settings);
      const { id } = this.get(conversation.user, conversation.key);
      db.transaction(() => {
        conversations.change(id, { settings });
        tasks.overrideQueuedSettings(id, settings);
      });
    }
    return list.row(conversation.id);
  }

  /**
   * Stops and erases a conversation and its sub-agents, and resolves with its tombstone. A key that
   * is not known yet gets one too, in case its first message is still on its way.
   */
  async delete(user: string, key: string): Promise<ListedConversation> {
    const { store, eventLog, runs, registry, reports } = this.#core;
    const { conversations, tasks, list } = store;
    const { tombstone, family, unfinished } = eventLog.commit((write) => {
      const root = conversations.byKey(user, key) ?? conversations.create({ user, key, agent: '' });
      const family = conversations.delete(root);
      const unfinished = family.flatMap(({ id }) => tasks.queueOf(id));
      for (const task of unfinished) if (!runs.of(task)) write(task, stopped(task));
      return { tombstone: list.row(root.id), family, unfinished };
    });
    for (const run of unfinished.map((task) => runs.of(task))) run?.abandon();
    for (const { id } of family) {
      reports.forget(id);
      for (const { agent } of registry.all) agent.forget?.(id);
    }
    // The endings are stored first, so that they are erased with the rest.
    eventLog.commit(() => undefined);
    await this.#housekeeper.erase();
    // These may have to wait for git, or for the agent to let go, so the answer does not wait for them.
    void this.#core.changes.sweep();
    void this.#worktrees.removeOrphans();
    return tombstone;
  }

  /** Closes the agent's session, so that the desk can take it up. */
  async release(conversation: Conversation): Promise<Release> {
    const { runs } = this.#core;
    if (this.#isBusy(conversation)) {
      const cause = 'A task is running. Stop it, or wait until it ends';
      throw new HttpError(409, 'conversation_busy', cause);
    }
    const own = this.#ownAgent(conversation);
    if (!own?.agent.release) return { folder: own?.handle.folder };
    using _held = runs.hold(conversation.id);
    return await own.agent.release(own.handle).catch((error: unknown) => {
      throw new HttpError(424, 'agent_failed', messageOf(error));
    });
  }

  /** Looks in the background for turns that were taken at the desk. */
  catchUp(conversation: Conversation): void {
    const { id, agentSession } = conversation;
    const own = this.#ownAgent(conversation);
    if (!own?.agent.catchUp || !agentSession || this.#toCatchUp.has(id)) return;
    const { runs, closed, logger } = this.#core;
    const check = async (): Promise<void> => {
      this.#toCatchUp.delete(id);
      try {
        if (!closed.aborted && !runs.isHeld(id)) await own.agent.catchUp?.(own.handle);
      } catch (error) {
        logger.warn({ cause: messageOf(error) }, 'Cannot look for turns taken at the desk');
      }
    };
    this.#toCatchUp.add(id);
    this.#catchingUp.set(
      own.agent,
      (this.#catchingUp.get(own.agent) ?? Promise.resolve()).then(check),
    );
  }

  /** A sub-agent counts too, because it runs in its parent's session. */
  #isBusy({ id }: Conversation): boolean {
    const { runs, store } = this.#core;
    return !!runs.turnIn(id) || store.conversations.children(id).some((each) => this.#isBusy(each));
  }

  async #configure(conversation: Conversation, settings: SettingValues): Promise<void> {
    const own = this.#ownAgent(conversation);
    try {
      if (!own?.agent.prepare) throw new Error('This agent has no settings to choose');
      await own.agent.configure?.(own.handle, settings);
    } catch (error) {
      throw new HttpError(400, 'bad_setting', messageOf(error));
    }
  }

  /** The conversation's agent: the one that is running its turn, or else today's of that name. */
  #ownAgent(conversation: Conversation): { agent: Agent; handle: ConversationHandle } | undefined {
    const named = this.#core.registry.all.find(({ id }) => id === conversation.agent);
    if (!named) return undefined;
    const turn = this.#core.runs.turnIn(conversation.id);
    const agent = turn?.task.agent === named.id ? turn.agent : named.agent;
    return { agent, handle: new ConversationHandle(this.#core, conversation, { ...named, agent }) };
  }
}
