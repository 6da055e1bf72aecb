import { inject, Injectable } from '@angular/core';
import { ConversationRepository } from '../../storage/conversation-repository';
import type { Conversation } from '../../storage/records';
import { Adapters } from '../engine/protocol-adapter';

/** Whether the server lists a conversation of which this device has fetched nothing yet. */
export function isUnfetched({ listed, tasksRev, protocol }: Conversation): boolean {
  return listed !== undefined && tasksRev === undefined && protocol === 'task';
}

/** Fetches the older part of a conversation from its server. */
@Injectable({ providedIn: 'root' })
export class ConversationHistory {
  readonly #conversations = inject(ConversationRepository);
  readonly #adapters = inject(Adapters);

  /** Fetches pages until the device holds everything from `ordinal` on. By default that is all of it. */
  async fetchBackTo(id: string, ordinal = -Infinity): Promise<void> {
    for (let now = this.#conversations.all().get(id), before; now && now !== before;) {
      const lacks = isUnfetched(now) || (now.hasEarlier && ordinal < (now.lowestOrder ?? Infinity));
      if (!lacks) return;
      await this.#adapters.of(now).loadEarlier(now);
      [before, now] = [now, this.#conversations.all().get(id)];
    }
  }
}
