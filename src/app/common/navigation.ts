import { inject, Injectable } from '@angular/core';
import { Router, type NavigationExtras } from '@angular/router';
import { v4 as uuid } from 'uuid';
import { Servers } from '../servers/servers';
import { ConversationRepository } from '../storage/conversation-repository';

const NEW_CHAT = 'holdfast.newChat';

/** The ways to a conversation's page. */
@Injectable({ providedIn: 'root' })
export class Navigation {
  readonly #router = inject(Router);
  readonly #servers = inject(Servers);
  readonly #conversations = inject(ConversationRepository);

  /** Opens the empty chat, or with no server the first-run screen. */
  newChat(extras?: NavigationExtras): Promise<boolean> {
    if (this.#servers.signedIn().length === 0) return this.#router.navigate(['/connect'], extras);
    // It keeps its id, and so its draft, until something is sent in it.
    const kept = localStorage.getItem(NEW_CHAT);
    const id = kept && !this.#conversations.all().has(kept) ? kept : uuid();
    localStorage.setItem(NEW_CHAT, id);
    return this.open(id, extras);
  }

  open(conversationId: string, extras?: NavigationExtras): Promise<boolean> {
    return this.#router.navigate(['/chat', conversationId], extras);
  }
}
