import { inject, Injectable, signal } from '@angular/core';
import type { HostState } from '../stream-host/host-state';
import { STREAM_HOST } from '../stream-host/stream-host';
import { LastAnswers } from './last-answers';

/** The stream host's state as a signal. Each change rereads all of it, so a missed event is harmless. */
@Injectable({ providedIn: 'root' })
export class HostStatus {
  readonly #host = inject(STREAM_HOST);
  readonly #lastAnswers = inject(LastAnswers);
  readonly #state = signal<HostState>(
    { online: true, accounts: {}, mode: 'plain' },
    { equal: (a, b) => JSON.stringify(a) === JSON.stringify(b) },
  );

  readonly state = this.#state.asReadonly();

  /** The host learns this only from a task, so the app's own calls count too. */
  needsSignIn(serverId: string): boolean {
    const byHost = this.state().accounts[serverId]?.needsSignIn;
    return byHost || this.#lastAnswers.obstacleOf(serverId) === 'sign_in';
  }

  async start(): Promise<void> {
    await this.#host.addListener('stateChanged', () => void this.refresh());
  }

  async refresh(): Promise<void> {
    this.#state.set(await this.#host.getState());
  }
}
