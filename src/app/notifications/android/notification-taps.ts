import { inject, Injectable } from '@angular/core';
import { toObservable } from '@angular/core/rxjs-interop';
import { EMPTY, filter, map, Subject, switchMap, take, timeout } from 'rxjs';
import { Navigation } from '../../common/navigation';
import { ConversationRepository } from '../../storage/conversation-repository';
import type { Conversation } from '../../storage/records';
import type { TapTarget } from '../../stream-host/definitions';
import { STREAM_HOST } from '../../stream-host/stream-host';

/** A push can name a conversation that the list has yet to bring. */
const LISTED_WITHIN_MS = 10_000;

/** Opens the conversation of a tapped notification. Any app can send a tap, so it makes none. */
@Injectable({ providedIn: 'root' })
export class NotificationTaps {
  readonly #host = inject(STREAM_HOST);
  readonly #conversations = inject(ConversationRepository);
  readonly #navigation = inject(Navigation);
  readonly #conversations$ = toObservable(this.#conversations.all);
  readonly #taps = new Subject<TapTarget>();

  async start(): Promise<void> {
    this.#taps
      .pipe(
        switchMap((tap) =>
          this.#conversations$.pipe(
            map(() => this.#find(tap)),
            filter((found) => found !== undefined),
            take(1),
            timeout({ first: LISTED_WITHIN_MS, with: () => EMPTY }),
          ),
        ),
        filter(({ deleted }) => !deleted),
      )
      .subscribe(({ id }) => void this.#navigation.open(id));
    await this.#host.addListener('tapped', () => void this.#take());
    await this.#take();
  }

  async #take(): Promise<void> {
    const { tap } = await this.#host.takeTap();
    if (tap) this.#taps.next(tap);
  }

  #find({ serverId, conversationId = '', sessionId = NaN }: TapTarget): Conversation | undefined {
    const own = this.#conversations.all().get(conversationId);
    return (
      this.#conversations.byRemoteId(serverId, conversationId) ??
      (own?.serverId === serverId ? own : this.#conversations.bySession(serverId, sessionId))
    );
  }
}
