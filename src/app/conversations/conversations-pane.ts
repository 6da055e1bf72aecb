import { Component, computed, ElementRef, inject, linkedSignal, viewChild } from '@angular/core';
import { toObservable, toSignal } from '@angular/core/rxjs-interop';
import { RouterLink } from '@angular/router';
import { IonIcon } from '@ionic/angular/ion-icon';
import { MenuController } from '@ionic/angular/menu-controller';
import {
  archiveOutline,
  arrowBackOutline,
  createOutline,
  fileTrayOutline,
  settingsOutline,
} from 'ionicons/icons';
import { debounceTime } from 'rxjs';
import { wordsOf } from '../../protocol/word-search';
import { Navigation } from '../common/navigation';
import { onShortcut } from '../desk/shortcuts';
import { AppVisibility } from '../lifecycle/app-visibility';
import { Servers } from '../servers/servers';
import { ConversationList } from '../tasks/view/conversation-list';
import { ConversationRow } from './conversation-row';
import { SearchHits } from '../deferred';

const PAGE_SIZE = 50;

/** The list of conversations, and the search through their messages. */
@Component({
  selector: 'hf-conversations-pane',
  imports: [ConversationRow, IonIcon, RouterLink, SearchHits],
  host: { '(click)': 'onClick($event)' },
  templateUrl: './conversations-pane.html',
  styleUrl: './conversations-pane.css',
})
export class ConversationsPane {
  readonly #list = inject(ConversationList);
  readonly #menu = inject(MenuController);
  readonly #servers = inject(Servers);
  readonly #visibility = inject(AppVisibility);
  private readonly box = viewChild.required<ElementRef<HTMLInputElement>>('box');
  readonly #accounts = computed(() =>
    this.#servers
      .signedIn()
      .map(({ id }) => id)
      .join(),
  );

  protected readonly icons = {
    archiveOutline,
    arrowBackOutline,
    createOutline,
    fileTrayOutline,
    settingsOutline,
  };
  protected readonly navigation = inject(Navigation);
  /** The search box clears when the accounts change, so that the next user does not see it. */
  protected readonly typed = linkedSignal({ source: this.#accounts, computation: () => '' });
  protected readonly query = toSignal(
    toObservable(computed(() => this.typed().trim())).pipe(debounceTime(200)),
    { initialValue: '' },
  );
  protected readonly activeCount = computed(() => this.#list.active().length);
  protected readonly archivedCount = computed(() => this.#list.archived().length);
  /** Whether the archive is shown in place of the list. It closes when it becomes empty. */
  protected readonly inArchive = linkedSignal({
    source: computed(() => this.archivedCount() > 0),
    computation: () => false,
  });
  protected readonly limit = linkedSignal({
    source: () => [this.query(), this.inArchive()],
    computation: () => PAGE_SIZE,
  });
  /** A search covers the archive too. */
  protected readonly matching = computed(() => {
    const words = wordsOf(this.query());
    if (words.length === 0) return this.inArchive() ? this.#list.archived() : this.#list.roots();
    return [...this.#list.roots(), ...this.#list.archived()].filter(({ conversation }) =>
      words.every((word) => word.test(conversation.title)),
    );
  });

  constructor() {
    onShortcut('newChat', () => Promise.all([this.navigation.newChat(), this.#menu.close()]));
    onShortcut('nextWaiting', () => this.#openNextWaiting());
    onShortcut('search', () => this.#menu.open().then(() => this.box().nativeElement.select()));
  }

  protected more(): void {
    this.limit.update((limit) => limit + PAGE_SIZE);
  }

  /** On a phone the pane is a drawer, which must close when a tap opens another page. */
  protected onClick({ target }: Event): void {
    if ((target as Element).closest('a, .navigates')) void this.#menu.close();
  }

  async #openNextWaiting(): Promise<void> {
    const ids = this.#list.waiting().map(({ conversation }) => conversation.id);
    const next = ids[ids.indexOf(this.#visibility.conversationId() ?? '') + 1] ?? ids[0];
    if (next) await Promise.all([this.navigation.open(next), this.#menu.close()]);
  }
}
