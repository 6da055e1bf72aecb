import { inject, Injectable, signal } from '@angular/core';
import type { HostState } from '../stream-host/host-state';
import { STREAM_HOST } from '../stream-host/stream-host';

/** The stream host's state as a signal. Each change rereads all of it, so a missed event is harmless. */
@Injectable({ providedIn: 'root' })
export class HostStatus {
  readonly #host = inject(STREAM_HOST);
  readonly #state = signal<HostState>(
    { online: true, accounts: {}, mode: 'plain' },
    { equal: (a, b) => JSON.stringify(a) === JSON.stringify(b) },
  );

  readonly state = this.#state.asReadonly();

  needsSignIn(serverId: string): boolean {
    return this.state().accounts[serverId]?.needsSignIn ?? false;
  }

  async start(): Promise<void> {
    await this.#host.addListener('stateChanged', () => void this.refresh());
  }

  async refresh(): Promise<void> {
    this.#state.set(await this.#host.getState());
  }
}
