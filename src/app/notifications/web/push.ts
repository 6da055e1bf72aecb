import { computed, effect, inject, Injectable, signal, untracked } from '@angular/core';
import * as z from 'zod/mini';
import { PushKey } from '../../../protocol/push-api';
import { Installation } from '../../installation/installation';
import { AppVisibility } from '../../lifecycle/app-visibility';
import { hasCode, Rest } from '../../servers/rest';
import { Servers } from '../../servers/servers';
import { Serial } from '../../storage/serial';

/** Why push cannot be switched on. */
export type Obstacle = 'insecure' | 'unsupported' | 'denied' | 'no_gateway';

/** The browser could not install the worker, or could not reach its own push service. */
export class SubscriptionFailed extends Error {}

const CHOICE = 'holdfast-push';
/** The ids of the accounts that have been given the subscription. */
const SUBSCRIBED = 'holdfast-push-accounts';
const Done = z.object({});

const permissionNow = (): NotificationPermission | undefined =>
  'Notification' in window ? Notification.permission : undefined;

/** The browser's push subscription, which follows the user's switch and their accounts. */
@Injectable({ providedIn: 'root' })
export class Push {
  readonly #rest = inject(Rest);
  readonly #servers = inject(Servers);
  readonly #installation = inject(Installation);
  readonly #queue = new Serial();
  readonly #choice = signal(localStorage.getItem(CHOICE));
  readonly #permission = signal(permissionNow());
  /** The accounts that have been given the subscription since this page loaded. */
  #renewed: readonly string[] = [];

  /** A subscription takes one gateway's key. That is the gateway which serves this page, if it can be. */
  readonly accounts = computed(() => {
    const able = this.#servers.signedIn().filter(({ features }) => features.includes('push'));
    const own = new URL('./', document.baseURI).href;
    const gateway = able.find(({ baseUrl }) => baseUrl === own) ?? able[0];
    return able.filter(({ baseUrl }) => baseUrl === gateway?.baseUrl);
  });

  readonly obstacle = computed((): Obstacle | undefined => {
    if (!isSecureContext) return 'insecure';
    const supported = this.#installation.possible && this.#permission() && 'PushManager' in window;
    if (!supported) return 'unsupported';
    if (this.#permission() === 'denied') return 'denied';
    return this.accounts().length ? undefined : 'no_gateway';
  });

  readonly permitted = computed(() => this.#permission() === 'granted');
  readonly on = computed(() => this.#choice() === 'on' && this.permitted() && !this.obstacle());

  /** Whether the browser may be asked for notifications, though only an open tab could show them. */
  readonly canPermitOnly = computed(() => this.obstacle() === 'no_gateway' && !this.permitted());

  /** Whether there is something to offer, and the user has not yet said yes or no. */
  readonly undecided = computed(
    () => this.#choice() === null && (!this.obstacle() || this.canPermitOnly()),
  );

  constructor() {
    const { foreground } = inject(AppVisibility);
    effect(() => {
      const visible = foreground();
      // A new token needs the subscription again.
      this.accounts();
      untracked(() => {
        // The user may have been in the browser's settings meanwhile.
        this.#permission.set(permissionNow());
        if (visible) this.#queue.run(() => this.#renew()).catch(console.warn);
      });
    });
  }

  /** Asks for permission, which a browser allows only on a tap, and then subscribes. */
  async turnOn(): Promise<void> {
    this.#permission.set(await Notification.requestPermission());
    if (!this.permitted() || this.obstacle()) return;
    await this.#queue.run(async () => {
      await this.#subscribe();
      this.#choose('on');
    });
  }

  /** It needs no network: a push service tells the gateway of a subscription that has ended. */
  turnOff(): Promise<void> {
    return this.#queue.run(async () => {
      const wasOn = this.#choice() === 'on';
      this.#choose('off');
      if (!wasOn) return;
      await this.#unsubscribe();
      for (const { id } of this.accounts())
        this.#rest.call(id, 'push', Done, undefined, 'DELETE').catch(console.warn);
    });
  }

  sendTest(): Promise<void> {
    return this.#queue.run(async () => {
      const send = async (): Promise<void> => {
        await this.#subscribe();
        await this.#rest.call(this.accounts()[0]?.id ?? '', 'push/test', Done, {});
      };
      await send().catch(async (error: unknown) => {
        // A push service can end a subscription that the browser still believes in.
        if (!hasCode(error, 'not_subscribed')) throw error;
        await this.#unsubscribe();
        await send();
      });
    });
  }

  /** A browser may change its endpoint, and a gateway may have been restored, so each load tells it again. */
  async #renew(): Promise<void> {
    if (this.#choice() !== 'on' || !this.permitted()) return;
    const ids = this.accounts().map(({ id }) => id);
    // A sign-out may not have reached its gateway, so the endpoint that it knows is ended.
    const subscribed: string[] = JSON.parse(localStorage.getItem(SUBSCRIBED) ?? '[]');
    if (subscribed.some((id) => !ids.includes(id))) await this.#unsubscribe();
    if (ids.some((id) => !this.#renewed.includes(id))) await this.#subscribe();
  }

  async #subscribe(): Promise<void> {
    const ids = this.accounts().map(({ id }) => id);
    const { public_key } = await this.#rest.call(ids[0] ?? '', 'push', PushKey);
    const subscription = await this.#subscriptionFor(public_key).catch((cause: unknown) =>
      Promise.reject(new SubscriptionFailed('The browser did not subscribe', { cause })),
    );
    localStorage.setItem(SUBSCRIBED, JSON.stringify(ids));
    for (const id of ids) await this.#rest.call(id, 'push', Done, subscription.toJSON(), 'PUT');
    this.#renewed = ids;
  }

  async #subscriptionFor(applicationServerKey: string): Promise<PushSubscription> {
    const { pushManager } = await this.#installation.worker();
    const options = { userVisibleOnly: true, applicationServerKey };
    return pushManager.subscribe(options).catch(async (error: DOMException) => {
      // This is how a browser says that it is subscribed with another gateway's key.
      if (error.name !== 'InvalidStateError') throw error;
      await this.#unsubscribe();
      return pushManager.subscribe(options);
    });
  }

  async #unsubscribe(): Promise<void> {
    this.#renewed = [];
    const { pushManager } = await this.#installation.worker();
    await (await pushManager.getSubscription())?.unsubscribe();
    localStorage.removeItem(SUBSCRIBED);
  }

  #choose(choice: 'on' | 'off'): void {
    localStorage.setItem(CHOICE, choice);
    this.#choice.set(choice);
  }
}
