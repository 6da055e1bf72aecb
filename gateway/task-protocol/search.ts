import type { SearchResults } from '../../src/protocol/conversation-api.ts';
import { excerptOf, stringsIn, WordFinder, wordsOf } from '../../src/protocol/word-search.ts';
import { Pacer } from '../pacer.ts';
import type { Store } from '../store/store.ts';
import {
  parseEvent,
  type GatewayEvent,
  type StoredEvent,
  type Task,
  type TaskPlace,
} from '../store/tasks.ts';
import { CompactView } from './views.ts';

type Hit = SearchResults['hits'][number];

/** A page ends after this many hits or this long, and then says where to go on. */
const PAGE_HITS = 50;
const PAGE_MS = 3000;
const BATCH = 200;

interface Passage {
  readonly text: string;
  readonly toolId?: string;
}

/**
 * Finds the newest messages and replies that hold every word of a query, in any case. It reads the
 * tasks themselves, a little at a time: an index of words would miss Chinese, which has no spaces.
 */
export class Search {
  readonly #store: Store;
  readonly #words: readonly RegExp[];
  readonly #signal: AbortSignal;
  readonly #pacer = new Pacer();
  #metExpired = false;

  constructor(store: Store, query: string, signal: AbortSignal) {
    this.#store = store;
    this.#words = wordsOf(query);
    this.#signal = signal;
  }

  async page(user: string, after?: TaskPlace): Promise<SearchResults> {
    const hits: Hit[] = [];
    const deadline = performance.now() + PAGE_MS;
    let last = after;
    for (const task of this.#words.length > 0 ? this.#tasksOf(user, after) : []) {
      if (last !== after && (hits.length >= PAGE_HITS || performance.now() > deadline))
        return { hits, expired: this.#metExpired, next: `${last?.position}:${last?.seq}` };
      hits.push(...(await this.#hitsIn(task)));
      last = task;
      await this.#pacer.pause();
      // The store may have closed with the connection.
      if (this.#signal.aborted) break;
    }
    return { hits, expired: this.#metExpired };
  }

  *#tasksOf(user: string, after?: TaskPlace): Generator<Task> {
    const { tasks } = this.#store;
    let batch = tasks.ofUser(user, after, BATCH);
    for (; batch.length > 0; batch = tasks.ofUser(user, batch.at(-1), BATCH)) yield* batch;
  }

  async #hitsIn(task: Task): Promise<Hit[]> {
    const { conversations, tasks, attachments: files } = this.#store;
    const conversation = conversations.byId(task.conversationId ?? 0);
    if (!conversation) return [];
    const { text, attachments, ending } = tasks.content(task);
    const names = attachments.map((id) => files.describe(task.user, id)?.name);
    const inMessage = this.#finder().read({ text: stringsIn(text, names) }).match;
    // A title is found at its conversation's first message.
    const inTitle = this.#finder().read({ text: conversation.title }).match;
    const titled = !inMessage && inTitle && !tasks.above(conversation.id, task.position, 1)[0];
    const inReply = await this.#inReply(task, ending?.text);

    const hit = (role: Hit['role'], { text, toolId }: Passage): Hit => ({
      conversation_id: conversation.key,
      task_id: task.id,
      request_id: task.requestId,
      order: task.position,
      role,
      excerpt: excerptOf(text, this.#words),
      tool_id: toolId,
    });
    return [
      ...(inReply ? [hit('assistant', inReply)] : []),
      ...(inMessage ? [hit('user', inMessage)] : []),
      ...(titled ? [{ ...hit('user', inTitle), in_title: true }] : []),
    ];
  }

  /** `finalText` replaces the deltas. A task that is still running has none. */
  async #inReply(task: Task, finalText?: string): Promise<Passage | undefined> {
    const finder = this.#finder().read({ text: finalText ?? '' });
    const view = new CompactView(this.#store, task);
    const read = (events: StoredEvent[]): void => {
      for (const event of events.map(parseEvent)) finder.read(this.#passageOf(task, event));
    };
    for (const logged of this.#store.events.after(task, 0)) {
      if (logged.type !== 'delta' || finalText === undefined) read(view.take(logged));
      await this.#pacer.pause();
      if (this.#signal.aborted) return undefined;
    }
    read(view.flush());
    return finder.match;
  }

  #passageOf(task: Task, event: GatewayEvent): Passage {
    switch (event.type) {
      case 'delta':
      case 'thinking':
        return event;
      case 'error':
        return { text: event.code === 'agent_failed' ? event.error : '' };
      case 'plan':
        return { text: stringsIn(event.items.map(({ text }) => text)) };
      case 'ask':
        return { text: stringsIn(event.title, event.detail, event.command, event.markdown) };
      case 'ask_done': {
        const { options = [] } = this.#store.events.ask(task, 'ask', event.ask_id) ?? {};
        const chosen = options.find(({ id }) => id === event.option_id);
        return { text: stringsIn(chosen?.label, event.text, event.values) };
      }
      case 'tool': {
        const tool = (event.more && this.#store.events.tool(task, event.tool_id)) || event;
        this.#metExpired ||= tool.more === true;
        const { title, input, output = tool.output_tail, diff } = tool;
        return { text: stringsIn(title, input, output, diff), toolId: event.tool_id };
      }
      default:
        return { text: '' };
    }
  }

  #finder(): WordFinder<Passage> {
    return new WordFinder(this.#words);
  }
}
