import { inject, Injectable } from '@angular/core';
import { firstValueFrom, from, fromEvent, map, NEVER, race } from 'rxjs';
import { v4 as uuid } from 'uuid';
import { STREAM_HOST } from '../stream-host/stream-host';

/** How to reach a server, before there is an account on it. */
export interface Route {
  readonly baseUrl: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly allowCleartext: boolean;
  /** Gives up whatever is under way on this route. */
  readonly signal?: AbortSignal;
}

/** Lends the host a temporary account, so that a failed attempt leaves nothing behind. */
@Injectable({ providedIn: 'root' })
export class TrialAccount {
  readonly #host = inject(STREAM_HOST);

  async run<T>(
    { signal, ...route }: Route,
    token: string | undefined,
    work: (serverId: string) => Promise<T>,
  ): Promise<T> {
    const serverId = uuid();
    await this.#host.configure({ serverId, ...route, token, canCancel: false, sessions: false });
    const aborted$ = (signal ? fromEvent(signal, 'abort') : NEVER).pipe(
      map((): never => {
        throw signal?.reason;
      }),
    );
    try {
      signal?.throwIfAborted();
      return await firstValueFrom(race(aborted$, from(work(serverId))));
    } finally {
      await this.#host.forget({ serverId });
    }
  }
}
