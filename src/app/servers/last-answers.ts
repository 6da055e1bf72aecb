import { Injectable, signal } from '@angular/core';
import type { Cause } from './rest';

/** Remembers, for each account, what kept its last call from being served. */
@Injectable({ providedIn: 'root' })
export class LastAnswers {
  readonly #obstacles = signal<ReadonlyMap<string, Cause | undefined>>(new Map());

  obstacleOf(serverId: string): Cause | undefined {
    return this.#obstacles().get(serverId);
  }

  /** With no obstacle, the server has served a call. */
  note(serverId: string, obstacle?: Cause): void {
    this.#obstacles.update((all) =>
      all.get(serverId) === obstacle ? all : new Map(all).set(serverId, obstacle),
    );
  }
}
