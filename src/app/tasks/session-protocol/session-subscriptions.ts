import { effect, inject, Injectable } from '@angular/core';
import { toSignal } from '@angular/core/rxjs-interop';
import { Servers } from '../../servers/servers';
import { ConversationRepository } from '../../storage/conversation-repository';
import type { Conversation } from '../../storage/records';
import { STREAM_HOST } from '../../stream-host/stream-host';
import { AppVisibility } from '../../lifecycle/app-visibility';
import { ChatStreamCoordinator } from '../engine/chat-stream-coordinator';
import { sessionKey, sessionsOf, type SessionState } from './session-state';

type SessionConversation = Conversation & { readonly sessionId: number };

/** Subscribes to the session on screen, and to every session that is known to be running. */
@Injectable({ providedIn: 'root' })
export class SessionSubscriptions {
  readonly #host = inject(STREAM_HOST);
  readonly #servers = inject(Servers);
  readonly #conversations = inject(ConversationRepository);
  readonly #visibility = inject(AppVisibility);
  readonly #work = toSignal(inject(ChatStreamCoordinator).work$, { requireSync: true });
  #current = new Map<string, SessionConversation>();

  constructor() {
    effect(() => this.#subscribe(this.#wanted()));
  }

  has({ serverId, sessionId }: SessionState): boolean {
    return this.#current.has(sessionKey(serverId, sessionId));
  }

  #wanted(): Map<string, SessionConversation> {
    const signedIn = this.#servers.signedIn().map(({ id }) => id);
    const open = this.#conversations.all().get(this.#visibility.conversationId() ?? '');
    const running = sessionsOf(this.#work())
      .filter(({ run }) => run && !run.ended)
      .map(({ serverId, sessionId }) => this.#conversations.bySession(serverId, sessionId));
    const wanted = [open, ...running].filter(
      (each): each is SessionConversation =>
        each?.sessionId !== undefined && signedIn.includes(each.serverId),
    );
    return new Map(wanted.map((each) => [sessionKey(each.serverId, each.sessionId), each]));
  }

  #subscribe(wanted: Map<string, SessionConversation>): void {
    for (const [key, { serverId, sessionId }] of this.#current) {
      if (!wanted.has(key) && this.#servers.opened.includes(serverId))
        void this.#host.unsubscribe({ serverId, sessionId });
    }
    for (const [key, { serverId, sessionId, id: conversationId, title }] of wanted) {
      if (!this.#current.has(key))
        void this.#host.subscribe({ serverId, sessionId, conversationId, title });
    }
    this.#current = wanted;
  }
}
