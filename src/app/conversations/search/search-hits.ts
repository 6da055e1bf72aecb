import {
  Component,
  computed,
  effect,
  inject,
  input,
  linkedSignal,
  resource,
  signal,
  untracked,
} from '@angular/core';
import { RouterLink } from '@angular/router';
import { anyOf, wordsOf } from '../../../protocol/word-search';
import { keepsConversations, Servers } from '../../servers/servers';
import { ConversationList } from '../../tasks/view/conversation-list';
import { shownTitle } from '../shown-title';
import { DeviceSearch } from './device-search';
import type { Hit } from './hit';
import { SearchTarget } from './search-target';
import { ServerSearch, type ServerHits } from './server-search';

const PAGE_HITS = 50;

/** The messages that hold some words: those on this device at once, and the servers' as they come. */
@Component({
  selector: 'hf-search-hits',
  imports: [RouterLink],
  templateUrl: './search-hits.html',
  styles: `
    .row {
      display: flex;
      font-size: 0.9375rem;
    }
    mark {
      border-radius: 3px;
      background: var(--hf-found);
      color: var(--hf-on-found);
    }
    p.hint {
      margin: 12px;
    }
    .notice {
      margin-top: 8px;
    }
  `,
})
export class SearchHits {
  readonly query = input.required<string>();
  /** Whether the list above shows conversations whose titles match. */
  readonly titlesFound = input(false);

  readonly #list = inject(ConversationList);
  readonly #servers = inject(Servers);
  readonly #deviceSearch = inject(DeviceSearch);
  readonly #serverSearch = inject(ServerSearch);
  readonly #target = inject(SearchTarget);
  readonly #words = computed(() => wordsOf(this.query()));
  readonly #wanted = linkedSignal({ source: this.query, computation: () => PAGE_HITS });
  readonly #onDevice = resource({
    params: () => ({ query: this.query(), wanted: this.#wanted() }),
    loader: ({ params: { query, wanted }, abortSignal }) =>
      this.#deviceSearch.find(query, wanted, abortSignal),
  });
  /** It keeps the hits on screen while more are being found. */
  readonly #own = linkedSignal<readonly Hit[] | undefined, readonly Hit[]>({
    source: () => (this.#onDevice.hasValue() ? this.#onDevice.value().hits : undefined),
    computation: (hits, previous) =>
      hits ?? (this.#wanted() > PAGE_HITS ? previous?.value : undefined) ?? [],
  });

  protected readonly onServers = signal<readonly ServerHits[]>([]);
  /** A session server has no search, and may hold messages that this device has not fetched. */
  protected readonly unsearchable = computed(() =>
    this.#servers
      .signedIn()
      .filter((each) => each.protocol === 'session' && !keepsConversations(each)),
  );
  protected readonly searching = computed(
    () => this.#onDevice.isLoading() || this.onServers().some(({ state }) => state === 'searching'),
  );
  protected readonly hasMore = computed(
    () =>
      (this.#onDevice.hasValue() && this.#onDevice.value().more) ||
      this.onServers().some(({ next, state }) => next && state === 'answered'),
  );

  /** A hit disappears when its conversation is deleted or its user signs out. */
  protected readonly hits = computed(() => {
    const all = [...this.#own(), ...this.onServers().flatMap(({ hits }) => hits)];
    const marked = anyOf(this.#words());
    return [...Map.groupBy(all, (hit) => `${hit.conversationId} ${hit.key}`)].flatMap(
      ([id, [hit]]) => {
        const conversation = hit && this.#list.byId().get(hit.conversationId)?.conversation;
        return conversation
          ? { id, hit, title: shownTitle(conversation), pieces: hit.excerpt.split(marked) }
          : [];
      },
    );
  });

  constructor() {
    effect(() => {
      this.query();
      untracked(() => {
        const servers = this.#servers.signedIn().filter(keepsConversations);
        this.onServers.set(servers.map((server) => ({ server, hits: [], state: 'searching' })));
        for (const each of this.onServers()) void this.goOn(each);
      });
    });
  }

  protected open(hit: Hit): void {
    this.#target.hit.set({ ...hit, words: this.#words() });
  }

  protected more(): void {
    this.#wanted.update((wanted) => wanted + 2 * PAGE_HITS);
    for (const each of this.onServers()) if (each.next) void this.goOn(each);
  }

  /** An answer to an earlier query finds nothing to replace, and so is dropped. */
  protected async goOn(found: ServerHits): Promise<void> {
    const searching: ServerHits = { ...found, state: 'searching' };
    const replace = (old: ServerHits, now: ServerHits): void =>
      this.onServers.update((all) => all.map((each) => (each === old ? now : each)));
    replace(found, searching);
    replace(searching, await this.#serverSearch.goOn(found, this.query()));
  }
}
