import { generateVAPIDKeys, type VapidKeys } from 'web-push';
import type { PushMessage } from '../../src/protocol/push-api.ts';
import { isTerminal } from '../../src/protocol/task-events.ts';
import type { Access } from '../store/access.ts';
import type { DuePush, Subscription } from '../store/pushes.ts';
import type { Core } from '../tasks/core.ts';
import { isPushService } from './endpoints.ts';
import { messageFor } from './message.ts';
import { PUSH_LIFE_MS, sendPush, type Delivery } from './web-push.ts';

const LONGEST_BACKOFF_MS = 15 * 60_000;
const STORE_RETRY_MS = 60_000;

export interface PushOptions {
  /** The push services that are accepted besides the public ones. */
  readonly origins: readonly string[];
  /** How long a user has to read a result or answer an ask before it is pushed. It is also the first backoff. */
  readonly delayMs: number;
}

/** Delivers the pushes that the store says are due: in order for each subscription, and apart from the others'. */
export class Pusher {
  readonly #core: Core;
  readonly #options: PushOptions;
  /** The token hashes of the subscriptions that have a push on its way. */
  readonly #busy = new Set<string>();
  #timer?: NodeJS.Timeout;

  constructor(core: Core, options: PushOptions) {
    this.#core = core;
    this.#options = options;
  }

  get keys(): VapidKeys {
    return this.#core.store.pushes.keys(generateVAPIDKeys);
  }

  accepts(endpoint: string): boolean {
    return isPushService(endpoint, this.#options.origins);
  }

  /** Takes up what the last process left due, and then follows the event log. */
  start(access: Access): void {
    const { store, eventLog, closed } = this.#core;
    // `HOLDFAST_TOKEN` or `--push-origin` may have changed since the last start.
    for (const { tokenHash, endpoint } of store.pushes.subscriptions()) {
      const valid = access.byTokenHash(tokenHash) && this.accepts(endpoint);
      if (!valid) store.pushes.unsubscribe(tokenHash);
    }
    eventLog.on('committed', (_, events) => {
      if (events.some(({ type }) => type === 'ask' || isTerminal(type))) this.wake();
    });
    closed.addEventListener('abort', () => clearTimeout(this.#timer));
    this.wake();
  }

  /** Looks again for what is due, after the work in hand. */
  wake(afterMs = 0): void {
    clearTimeout(this.#timer);
    if (!this.#core.closed.aborted) this.#timer = setTimeout(() => this.#sendDue(), afterMs);
  }

  /** Sends one push now. A subscription that turns out to have ended is dropped. */
  async send(subscription: Subscription, message: PushMessage): Promise<Delivery> {
    const { store, logger, closed } = this.#core;
    const delivery = await sendPush(subscription, message, this.keys, closed);
    if (delivery.kind === 'accepted' || closed.aborted) return delivery;
    // The rest of an endpoint is a secret: whoever has it can push to the device.
    const service = new URL(subscription.endpoint).origin;
    logger.warn({ service, ...delivery }, 'The push service did not take a push');
    if (delivery.kind === 'gone') {
      store.pushes.unsubscribe(subscription.tokenHash, subscription.endpoint);
    }
    return delivery;
  }

  #sendDue(): void {
    let soonest = Infinity;
    try {
      for (const push of this.#core.store.pushes.next()) {
        if (this.#busy.has(push.tokenHash)) continue;
        const waitMs = Math.max(push.createdAt + this.#options.delayMs, push.retryAt) - Date.now();
        if (waitMs > 0) soonest = Math.min(soonest, waitMs, PUSH_LIFE_MS);
        else this.#begin(push);
      }
    } catch (error) {
      return this.#retryAfterStoreError(error);
    }
    if (soonest < Infinity) this.wake(soonest);
  }

  #begin(push: DuePush): void {
    this.#busy.add(push.tokenHash);
    this.#deliver(push)
      .finally(() => this.#busy.delete(push.tokenHash))
      .then(
        () => this.wake(),
        (error: unknown) => this.#retryAfterStoreError(error),
      );
  }

  async #deliver(push: DuePush): Promise<void> {
    const { store, closed } = this.#core;
    const message = Date.now() - push.createdAt < PUSH_LIFE_MS && messageFor(store, push);
    if (!message) return store.pushes.remove(push);
    const delivery = await this.send(push, message);
    // What a subscription that has gone was owed goes with it, or to the one that has replaced it.
    if (closed.aborted || delivery.kind === 'gone') return;
    if (delivery.kind === 'failed') {
      const backoffMs = Math.min(this.#options.delayMs * 2 ** push.failures, LONGEST_BACKOFF_MS);
      const waitMs = Math.min(Math.max(backoffMs, delivery.retryAfterMs ?? 0), PUSH_LIFE_MS);
      return store.pushes.setBackoff(push, push.failures + 1, Date.now() + waitMs);
    }
    store.pushes.remove(push);
    if (push.failures > 0) store.pushes.setBackoff(push, 0, 0);
  }

  #retryAfterStoreError(error: unknown): void {
    this.#core.logger.error({ err: error }, 'Cannot read or store what is due to be pushed');
    this.wake(STORE_RETRY_MS);
  }
}
