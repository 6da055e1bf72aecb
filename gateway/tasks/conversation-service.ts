import type {
  ConversationChange,
  ListedConversation,
} from '../../src/protocol/conversation-api.ts';
import { HttpError } from '../errors.ts';
import type { Conversation } from '../store/conversations.ts';
import type { Housekeeper } from '../store/housekeeper.ts';
import type { Store } from '../store/store.ts';
import type { EventLog } from './event-log.ts';
import { stopped } from './run.ts';
import type { Scheduler } from './scheduler.ts';

/** Finds, changes and deletes conversations. */
export class ConversationService {
  readonly #store: Store;
  readonly #eventLog: EventLog;
  readonly #scheduler: Scheduler;
  readonly #housekeeper: Housekeeper;

  constructor(store: Store, eventLog: EventLog, scheduler: Scheduler, housekeeper: Housekeeper) {
    this.#store = store;
    this.#eventLog = eventLog;
    this.#scheduler = scheduler;
    this.#housekeeper = housekeeper;
  }

  /** Finds a user's conversation, and refuses one that is unknown or deleted. */
  get(user: string, key: string): Conversation {
    const found = this.#store.conversations.byKey(user, key);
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

  async change({ id }: Conversation, change: ConversationChange): Promise<ListedConversation> {
    this.#store.conversations.change(id, change);
    return this.#store.list.row(id);
  }

  /**
   * Stops and erases a conversation and its sub-agents, and resolves with its tombstone. A key that
   * is not known yet gets one too, in case its first message is still on its way.
   */
  async delete(user: string, key: string): Promise<ListedConversation> {
    const { conversations, tasks, list } = this.#store;
    const { id, unfinished } = this.#eventLog.commit((write) => {
      const root = conversations.byKey(user, key) ?? conversations.create({ user, key, agent: '' });
      const unfinished = conversations.delete(root).flatMap((each) => tasks.queueOf(each.id));
      for (const task of unfinished) if (!this.#scheduler.runOf(task)) write(task, stopped(task));
      return { id: root.id, unfinished };
    });
    for (const task of unfinished) this.#scheduler.runOf(task)?.abandon();
    this.#eventLog.commit(() => undefined);
    await this.#housekeeper.erase();
    return list.row(id);
  }
}
