import { computed, inject, Injectable } from '@angular/core';
import { toObservable } from '@angular/core/rxjs-interop';
import {
  catchError,
  defer,
  EMPTY,
  filter,
  from,
  mergeMap,
  race,
  retry,
  skip,
  throwError,
  timer,
  type Observable,
} from 'rxjs';
import { Discovery } from '../servers/discovery';
import { HostStatus } from '../servers/host-status';
import { ServerProblem } from '../servers/rest';
import { Servers } from '../servers/servers';
import { AppVisibility } from './app-visibility';

const RETRY_MS = 30_000;

/** Asks each server again, once for each start, what it offers. It may have been upgraded meanwhile. */
@Injectable({ providedIn: 'root' })
export class ServerRefresh {
  readonly #servers = inject(Servers);
  readonly #discovery = inject(Discovery);
  readonly #status = inject(HostStatus);
  readonly #visibility = inject(AppVisibility);
  readonly #foreground$ = toObservable(this.#visibility.foreground).pipe(filter(Boolean));
  readonly #usable$ = toObservable(
    computed(() => this.#visibility.foreground() && this.#status.state().online),
  );

  start(): void {
    const described = this.#servers.signedIn().filter(({ features }) => features.length > 0);
    from(described)
      .pipe(mergeMap(({ id }) => this.#untilAnswered(id)))
      .subscribe();
  }

  #untilAnswered(serverId: string): Observable<void> {
    const later$ = race(
      this.#usable$.pipe(skip(1), filter(Boolean)),
      timer(RETRY_MS).pipe(mergeMap(() => this.#foreground$)),
    );
    return defer(() => this.#discovery.test(serverId)).pipe(
      retry({ delay: (error) => (isOutage(error) ? later$ : throwError(() => error)) }),
      catchError(() => EMPTY),
    );
  }
}

/** A refusal is shown in Settings instead, and waits for the user. */
function isOutage(error: unknown): boolean {
  return error instanceof ServerProblem && (error.status ?? 500) >= 500;
}
