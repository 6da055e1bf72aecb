import { inject, Injectable, signal } from '@angular/core';
import type { TaskPage } from '../../../../protocol/conversation-api';
import { AppVisibility } from '../../../lifecycle/app-visibility';
import { ConversationClient, type TaskQuery } from '../../../servers/conversation-client';
import { hasCode } from '../../../servers/rest';
import { ConversationRepository } from '../../../storage/conversation-repository';
import { isSubagent, updateOf } from '../../../storage/conversation-state';
import { Database } from '../../../storage/database';
import { MessageRepository } from '../../../storage/message-repository';
import type { AgentReport, Conversation } from '../../../storage/records';
import { ChatStreamExecutor } from '../../engine/chat-stream-executor';
import { Dispatcher } from '../../engine/dispatcher';
import { repairOf, reportAfter } from '../fold-task';
import { CONVERSATION_DELETED } from '../task-result';
import { ForgottenTurns } from './forgotten-turns';
import { mergeTasks } from './merge-tasks';
import { RepeatedRuns } from './repeated-runs';

/** How many of an account's conversations are kept ready to open offline. */
const READY = { unread: 200, recent: 20 };

/** A page, with the query that it answers. */
interface Fetched {
  readonly query: TaskQuery;
  readonly page: TaskPage;
}

/** Fetches conversations' tasks. It fetches outside the executor's queue, and stores inside it. */
@Injectable({ providedIn: 'root' })
export class TaskFetcher {
  readonly #db = inject(Database);
  readonly #client = inject(ConversationClient);
  readonly #conversations = inject(ConversationRepository);
  readonly #messages = inject(MessageRepository);
  readonly #visibility = inject(AppVisibility);
  readonly #executor = inject(ChatStreamExecutor);
  readonly #dispatcher = inject(Dispatcher);
  readonly #forgotten = inject(ForgottenTurns);
  readonly #repeated = inject(RepeatedRuns);
  /** The list revision that each conversation's last whole fetch covered. An empty page is not stored. */
  readonly #covered = new Map<string, number>();
  readonly #justOpened = signal<string | undefined>(undefined);

  readonly justOpened = this.#justOpened.asReadonly();

  /** Follows what is known to be running in a conversation that has come on screen, and fetches it anew. */
  async open(id: string): Promise<void> {
    this.#justOpened.set(id);
    await this.follow(id);
  }

  /** Follows what is known to be running in a conversation that is being watched. */
  async follow(id: string): Promise<void> {
    const { activity = 'idle' } = this.#conversations.all().get(id)?.listed ?? {};
    if (activity !== 'idle') await this.#store(id);
  }

  /** The conversation to fetch next: the one on screen, then the unread ones, then the recent ones. */
  next(serverId: string): Conversation | undefined {
    const all = this.#conversations
      .ofServer(serverId)
      .filter(({ listed, deleted, protocol }) => listed && !deleted && protocol === 'task');
    const shown = all.filter((each) => !each.archived && !isSubagent(each));
    return [
      ...all.filter(({ id }) => this.#visibility.watches(id)),
      ...shown.filter(({ unread }) => unread).slice(0, READY.unread),
      ...shown.slice(0, READY.recent),
    ].find(({ id, listed, tasksRev = 0 }) => {
      const covered = Math.max(tasksRev, this.#covered.get(id) ?? 0);
      return id === this.#justOpened() || covered < (listed?.rev ?? 0);
    });
  }

  /** Fetches one page of what has changed in a conversation, or its newest page if there has been none. */
  async fetchChanges(conversation: Conversation): Promise<void> {
    const { id, listed, tasksRev: since } = conversation;
    const open = id === this.#justOpened() || undefined;
    const more = await this.#fetch(conversation, { since, open }).catch((error: unknown) => {
      // The list tells what has become of it.
      if (hasCode(error, 'unknown_conversation', CONVERSATION_DELETED)) return false;
      throw error;
    });
    if (!more) this.#covered.set(id, listed?.rev ?? 0);
    if (open && id === this.#justOpened()) this.#justOpened.set(undefined);
  }

  async fetchEarlier(conversation: Conversation): Promise<void> {
    await this.#fetch(conversation, { before: conversation.lowestOrder });
  }

  /** Fetches and stores a page. It resolves to whether more changes wait. */
  async #fetch(conversation: Conversation, query: TaskQuery): Promise<boolean> {
    const page = await this.#client.tasks(conversation, query);
    await this.#repeated.stop(conversation, page.tasks);
    await this.#store(conversation.id, { query, page });
    await this.#forgotten.join(conversation);
    return query.since !== undefined && page.more;
  }

  #store(id: string, fetched?: Fetched): Promise<void> {
    return this.#executor.run(async (work) => {
      const conversation = this.#conversations.all().get(id);
      if (!conversation?.listed || conversation.protocol !== 'task') return;
      const copy = { conversation, work, messages: await this.#messages.outlines(id) };
      const { statements, moved, arrived, followed } = mergeTasks(
        copy,
        fetched?.page.tasks ?? [],
        this.#visibility.watches(id),
      );
      const isNews =
        fetched && (fetched.page.tasks.length > 0 || fetched.query.since === undefined);
      await this.#db.write([
        ...statements,
        ...(isNews ? updateOf(conversation, after(conversation, fetched)) : []),
      ]);

      work.apply({ tasks: [...moved, ...arrived, ...followed], effects: followed.map(repairOf) });
      for (const task of arrived) await this.#dispatcher.submit(task, work);
    });
  }
}

/** A conversation after one of its pages has been stored. */
function after(conversation: Conversation, { query, page }: Fetched): Conversation {
  const told = page.tasks
    .toSorted((a, b) => a.order - b.order)
    .flatMap(({ events = [] }) => events)
    .reduce<AgentReport | undefined>(reportAfter, undefined);
  const known = conversation.report;
  if (query.since !== undefined)
    return { ...conversation, tasksRev: page.rev, report: told ? { ...known, ...told } : known };
  const lowestOrder =
    page.before ?? Math.min(...page.tasks.map(({ order }) => order), Number.MAX_SAFE_INTEGER);
  const bounds = { lowestOrder, hasEarlier: page.more };
  return query.before === undefined
    ? {
        ...conversation,
        ...bounds,
        tasksRev: page.rev,
        report: told ? { ...known, ...told } : known,
      }
    : { ...conversation, ...bounds, report: told ? { ...told, ...known } : known };
}
