import { Component, computed, inject, input, resource } from '@angular/core';
import { RouterLink } from '@angular/router';
import { titleOf } from '../../protocol/title';
import { plainTerminalText } from '../markdown/terminal-text';
import { MessageRepository } from '../storage/message-repository';
import { replyId, type Message } from '../storage/records';
import { textOf } from '../tasks/reply/reply';
import { ConversationList } from '../tasks/view/conversation-list';
import { ServerSearch, type ServerHit } from '../tasks/view/server-search';

const CHARS_BEFORE_MATCH = 16;

/** The messages that hold some words: those on this device at once, and the servers' as they come. */
@Component({
  selector: 'hf-search-hits',
  imports: [RouterLink],
  template: `
    @for (hit of hits(); track $index) {
      <a
        class="row"
        [routerLink]="['/chat', hit.conversationId]"
        [queryParams]="{ at: hit.ordinal }"
      >
        <span class="row-text"
          ><span class="hint truncate" dir="auto">{{ hit.title }}</span
          ><span class="truncate" dir="auto">{{ hit.excerpt }}</span></span
        >
      </a>
    }
    <div role="status">
      @if (onDevice.isLoading() || onServers.isLoading()) {
        <p class="hint" i18n>Searching…</p>
      } @else {
        @if (hits().length === 0 && !titlesFound()) {
          <p class="hint" i18n>Nothing found.</p>
        }
        @for (server of onServers.value()?.unasked; track server.id) {
          <div class="notice">
            <p i18n>{{ server.name }} could not be asked, so older messages may be missing.</p>
            <div><button class="button small" (click)="onServers.reload()" i18n>Retry</button></div>
          </div>
        }
      }
    </div>
  `,
  styles: '.row { display: flex; } p.hint { margin: 12px; } .notice { margin-top: 8px; }',
})
export class SearchHits {
  readonly query = input.required<string>();
  /** Whether the list above shows conversations whose titles match. */
  readonly titlesFound = input(false);

  readonly #list = inject(ConversationList);
  readonly #messages = inject(MessageRepository);
  readonly #search = inject(ServerSearch);

  protected readonly onDevice = resource({
    params: this.query,
    loader: async ({ params: query }) =>
      (await this.#messages.search(query)).map((message) => hitOf(message, query)),
  });
  protected readonly onServers = resource({
    params: this.query,
    loader: ({ params: query }) => this.#search.find(query),
  });

  /** A hit disappears when its conversation is deleted or its user signs out. */
  protected readonly hits = computed(() => {
    const own = this.onDevice.hasValue() ? this.onDevice.value() : [];
    // The device keeps an unfinished reply with its user's message, and the server calls it a reply.
    const found = new Set(own.flatMap(({ messageId }) => [messageId, replyId(messageId)]));
    const others = (this.onServers.value()?.hits ?? [])
      .filter(({ messageId }) => !found.has(messageId))
      .map((hit) => ({ ...hit, excerpt: excerptOf(hit.excerpt, this.query()) }));
    return [...own, ...others].flatMap((hit) => {
      const title = this.#list.byId().get(hit.conversationId)?.conversation.title;
      return title === undefined ? [] : { ...hit, title };
    });
  });
}

function hitOf(message: Message, query: string): ServerHit {
  const { id: messageId, conversationId, ordinal, text, outcome, parts } = message;
  const excerpt = excerptOf(outcome ? `${text}\n${textOf(parts)}` : text, query);
  return { conversationId, messageId, ordinal, excerpt };
}

/** One line that starts shortly before the first word, so that a narrow list still shows that word. */
function excerptOf(written: string, query: string): string {
  const text = plainTerminalText(written);
  const at = text.toLowerCase().indexOf(query.toLowerCase().split(/\s/)[0] ?? '');
  return titleOf(at > CHARS_BEFORE_MATCH ? `…${text.slice(at - CHARS_BEFORE_MATCH)}` : text);
}
