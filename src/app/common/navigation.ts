import { effect, inject, Injectable } from '@angular/core';
import { Router, type NavigationExtras } from '@angular/router';
import { v4 as uuid } from 'uuid';
import { Servers } from '../servers/servers';
import { ConversationRepository } from '../storage/conversation-repository';
import { DraftRepository } from '../storage/draft-repository';

/** Opens the page of a new or an existing conversation. */
@Injectable({ providedIn: 'root' })
export class Navigation {
  readonly #router = inject(Router);
  readonly #servers = inject(Servers);
  readonly #conversations = inject(ConversationRepository);
  readonly #drafts = inject(DraftRepository);
  /** The id of the last new chat. It is reused because its draft may not have been saved yet. */
  #last = uuid();

  constructor() {
    // A conversation that is deleted elsewhere leaves no record, and its id must not be used again.
    effect(() => {
      if (this.#conversations.all().has(this.#last)) this.#last = uuid();
    });
  }

  /** Opens a new chat, or a signed-in user's unsent one. With no server it opens the connect page. */
  newChat(extras?: NavigationExtras): Promise<boolean> {
    const signedIn = this.#servers.signedIn().map(({ id }) => id);
    if (signedIn.length === 0) return this.#router.navigate(['/connect'], extras);
    const wanted: string | undefined = extras?.queryParams?.['server'];
    const drafts = this.#drafts.newChats();
    const [drafted] =
      [...drafts].find(([, server]) => (wanted ? [wanted] : signedIn).includes(server)) ?? [];
    if (drafts.has(this.#last) || this.#conversations.all().has(this.#last)) this.#last = uuid();
    return this.open(drafted ?? this.#last, extras);
  }

  /** Opens a new chat that shows what needs the user until they begin to write. */
  overview(extras?: NavigationExtras): Promise<boolean> {
    const asked = this.#servers.signedIn().length > 0 ? { overview: 1 } : {};
    return this.newChat({ ...extras, queryParams: asked });
  }

  open(conversationId: string, extras?: NavigationExtras): Promise<boolean> {
    return this.#router.navigate(['/chat', conversationId], extras);
  }
}
