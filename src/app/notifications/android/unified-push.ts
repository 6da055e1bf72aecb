import { computed, effect, inject, Injectable, signal, untracked } from '@angular/core';
import * as z from 'zod/mini';
import { PushKey } from '../../../protocol/push-api';
import { AppVisibility } from '../../lifecycle/app-visibility';
import { Rest } from '../../servers/rest';
import { Servers } from '../../servers/servers';
import type { Server } from '../../storage/records';
import { Serial } from '../../storage/serial';
import type { PushFailure, PushState } from '../../stream-host/push-state';
import { STREAM_HOST } from '../../stream-host/stream-host';

/** How far push has got for one account. */
export type Standing =
  | { readonly kind: 'waiting' | 'ready' | PushFailure }
  | { readonly kind: 'problem'; readonly error: unknown };

/** The package of the distributor that the user chose. Absent while push is off. */
const CHOICE = 'holdfast-distributor';
const Done = z.object({});

/** Registers each account with the user's distributor, and gives its server the address. */
@Injectable({ providedIn: 'root' })
export class UnifiedPush {
  readonly #host = inject(STREAM_HOST);
  readonly #rest = inject(Rest);
  readonly #servers = inject(Servers);
  readonly #queue = new Serial();
  readonly #choice = signal(localStorage.getItem(CHOICE));
  readonly #state = signal<PushState>({ distributors: [], registrations: {} });
  readonly #standings = signal<Readonly<Record<string, Standing>>>({});
  /** The endpoint that each account's server has been given since its last renewal. */
  readonly #told = new Map<string, string>();

  readonly distributors = computed(() => this.#state().distributors);

  /** Absent while push is off, and when the chosen one has been uninstalled. */
  readonly distributor = computed(() => this.distributors().find(({ id }) => id === this.#choice()));

  readonly accounts = computed(() =>
    this.#servers.signedIn().filter(({ features }) => features.includes('push')),
  );

  constructor() {
    const { foreground } = inject(AppVisibility);
    void this.#host.addListener('pushChanged', () => this.#later(() => this.#tellServers()));
    // A distributor may have been installed, an address may have changed, or a token may be new.
    effect(() => {
      this.accounts();
      if (foreground()) untracked(() => this.#later(() => this.#renew()));
    });
  }

  standingOf({ id }: Server): Standing {
    return this.#standings()[id] ?? { kind: 'waiting' };
  }

  turnOn(distributor: string): Promise<void> {
    localStorage.setItem(CHOICE, distributor);
    this.#choice.set(distributor);
    this.#standings.set({});
    return this.#queue.run(() => this.#renew());
  }

  /** It needs no network: without its keys, the phone can read no more pushes. */
  turnOff(): Promise<void> {
    localStorage.removeItem(CHOICE);
    this.#choice.set(null);
    return this.#queue.run(() => this.#renew());
  }

  async sendTest(): Promise<void> {
    for (const { id } of this.accounts().filter((each) => this.standingOf(each).kind === 'ready'))
      await this.#rest.call(id, 'push/test', Done, {});
  }

  async #renew(): Promise<void> {
    this.#state.set(await this.#host.getPush());
    const distributor = this.distributor()?.id;
    if (!distributor) return this.#unregister();
    this.#told.clear();
    await this.#forEachAccount(async ({ id: serverId, name: label }) => {
      const { public_key: vapid } = await this.#rest.call(serverId, 'push', PushKey);
      await this.#host.registerPush({ serverId, distributor, vapid, label });
      return undefined;
    });
    await this.#tellServers();
  }

  async #tellServers(): Promise<void> {
    const state = await this.#host.getPush();
    this.#state.set(state);
    await this.#forEachAccount(async ({ id }) => {
      const registration = state.registrations[id];
      if (!registration?.address) return registration && { kind: registration.failure ?? 'waiting' };
      const { address } = registration;
      if (this.#told.get(id) !== address.endpoint) await this.#rest.call(id, 'push', Done, address, 'PUT');
      this.#told.set(id, address.endpoint);
      return { kind: 'ready' };
    });
  }

  async #unregister(): Promise<void> {
    for (const serverId of Object.keys(this.#state().registrations)) {
      await this.#host.unregisterPush({ serverId });
      this.#rest.call(serverId, 'push', Done, undefined, 'DELETE').catch(console.warn);
    }
  }

  /** One server that fails must not hold up the others. */
  async #forEachAccount(step: (account: Server) => Promise<Standing | undefined>): Promise<void> {
    const run = async (account: Server): Promise<void> => {
      const standing = await step(account).catch((error: unknown): Standing => ({ kind: 'problem', error }));
      if (standing) this.#standings.update((all) => ({ ...all, [account.id]: standing }));
    };
    await Promise.all(this.accounts().map(run));
  }

  #later(job: () => Promise<void>): void {
    this.#queue.run(job).catch(console.warn);
  }
}
