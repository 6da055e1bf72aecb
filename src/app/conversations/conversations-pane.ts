import { Component, computed, inject, linkedSignal, resource, signal } from '@angular/core';
import { toObservable, toSignal } from '@angular/core/rxjs-interop';
import { RouterLink } from '@angular/router';
import { IonIcon } from '@ionic/angular/ion-icon';
import { MenuController } from '@ionic/angular/menu-controller';
import { createOutline, settingsOutline } from 'ionicons/icons';
import { debounceTime } from 'rxjs';
import { titleOf } from '../../protocol/title';
import { Navigation } from '../common/navigation';
import { plainTerminalText } from '../markdown/terminal-text';
import { Servers } from '../servers/servers';
import { MessageRepository } from '../storage/message-repository';
import { ConversationList } from '../tasks/view/conversation-list';
import { textOf } from '../tasks/reply/reply';
import { ConversationRow } from './conversation-row';

const PAGE_SIZE = 50;
const CHARS_BEFORE_MATCH = 16;

/** The list of conversations, and the search through their messages. */
@Component({
  selector: 'hf-conversations-pane',
  imports: [ConversationRow, IonIcon, RouterLink],
  host: { '(click)': 'onClick($event)' },
  templateUrl: './conversations-pane.html',
  styles: `
    :host {
      display: flex;
      flex-direction: column;
      gap: 8px;
      height: 100%;
      padding: var(--ion-safe-area-top, 0px) 8px calc(8px + var(--ion-safe-area-bottom, 0px))
        calc(8px + var(--ion-safe-area-left, 0px));
    }
    .top {
      display: flex;
      align-items: center;
      gap: 10px;
      min-height: 56px;
      padding-inline-start: 12px;
    }
    .top strong {
      flex: 1;
      font-size: 1.25rem;
      font-weight: 650;
      letter-spacing: -0.02em;
    }
    .top img {
      border-radius: 8px;
    }
    .input {
      min-height: 44px;
      border-color: var(--hf-border);
      border-radius: 22px;
    }
    p {
      margin: 12px;
    }
  `,
})
export class ConversationsPane {
  readonly #list = inject(ConversationList);
  readonly #messages = inject(MessageRepository);
  readonly #menu = inject(MenuController);
  readonly #servers = inject(Servers);
  readonly #accounts = computed(() =>
    this.#servers
      .signedIn()
      .map(({ id }) => id)
      .join(),
  );

  protected readonly icons = { createOutline, settingsOutline };
  protected readonly navigation = inject(Navigation);
  /** The search box clears when the accounts change, so that the next user does not see it. */
  protected readonly typed = linkedSignal({ source: this.#accounts, computation: () => '' });
  protected readonly query = toSignal(
    toObservable(computed(() => this.typed().trim())).pipe(debounceTime(200)),
    { initialValue: '' },
  );
  protected readonly limit = signal(PAGE_SIZE);
  protected readonly matching = computed(() =>
    this.#list
      .roots()
      .filter(({ conversation }) =>
        conversation.title.toLowerCase().includes(this.query().toLowerCase()),
      ),
  );

  readonly #found = resource({
    params: () => this.query() || undefined,
    loader: async ({ params: query }) =>
      (await this.#messages.search(query)).map((message) => {
        const { conversationId, ordinal, outcome, parts } = message;
        const text = plainTerminalText(
          outcome ? `${message.text}\n${textOf(parts)}` : message.text,
        );
        const at = text.toLowerCase().indexOf(query.toLowerCase().split(/\s/)[0] ?? '');
        const excerpt = titleOf(
          at > CHARS_BEFORE_MATCH ? `…${text.slice(at - CHARS_BEFORE_MATCH)}` : text,
        );
        return { conversationId, ordinal, excerpt };
      }),
  });

  /** A result disappears when its conversation is deleted or its user signs out. */
  protected readonly hits = computed(() =>
    this.#found.hasValue()
      ? this.#found.value().flatMap((hit) => {
          const title = this.#list.byId().get(hit.conversationId)?.conversation.title;
          return title === undefined ? [] : { ...hit, title };
        })
      : undefined,
  );

  protected more(): void {
    this.limit.update((limit) => limit + PAGE_SIZE);
  }

  /** On a phone the pane is a drawer, which must close when a tap opens another page. */
  protected onClick({ target }: Event): void {
    if ((target as Element).closest('a, .navigates')) void this.#menu.close();
  }
}
