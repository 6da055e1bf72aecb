import { computed, DestroyRef, inject, Injectable } from '@angular/core';
import { takeUntilDestroyed, toObservable } from '@angular/core/rxjs-interop';
import { filter, groupBy, map, merge, mergeMap, skip, Subject, type Observable } from 'rxjs';
import { AppVisibility } from '../../lifecycle/app-visibility';
import { HostStatus } from '../../servers/host-status';
import { Servers } from '../../servers/servers';
import type { Position } from '../../stream-host/journal-entry';
import { STREAM_HOST } from '../../stream-host/stream-host';
import { ChatStreamExecutor } from './chat-stream-executor';
import { Dispatcher } from './dispatcher';
import { oneAtATime, repairs } from './operators';
import { Adapters } from './protocol-adapter';
import { streamKey, type StreamRef } from './work-state';

/** Takes work back at a cold start, on a return to the foreground and after a reconnect. */
@Injectable({ providedIn: 'root' })
export class ResumeSync {
  readonly #host = inject(STREAM_HOST);
  readonly #servers = inject(Servers);
  readonly #status = inject(HostStatus);
  readonly #visibility = inject(AppVisibility);
  readonly #adapters = inject(Adapters);
  readonly #executor = inject(ChatStreamExecutor);
  readonly #dispatcher = inject(Dispatcher);
  readonly #destroyRef = inject(DestroyRef);
  /** The id of each account whose journal has new entries. */
  readonly #journalAdvanced = new Subject<string>();
  readonly #foreground$ = toObservable(this.#visibility.foreground).pipe(filter(Boolean));

  /** Changes with the app's visibility, the network and the accounts. */
  readonly #situation = computed(() => {
    const accounts = this.#servers.signedIn().map(({ id, protocol }) => id + protocol);
    return [this.#visibility.foreground(), this.#status.state().online, accounts].join();
  });
  readonly #situation$ = toObservable(this.#situation);

  /** Recovers for the first time, and from then on follows the host. It needs no network. */
  async start(): Promise<void> {
    const { effects$ } = this.#executor;
    const recoveries$ = merge(
      this.#situation$.pipe(
        skip(1),
        map(() => this.#visibility.foreground()),
      ),
      effects$.pipe(
        filter(({ kind }) => kind === 'recover'),
        map(() => true),
      ),
      // A hidden app may be killed at any moment, so it only saves.
    ).pipe(oneAtATime((visible) => logged(visible ? this.#recover() : this.#executor.commit())));
    const repair = (at: StreamRef): Observable<unknown> => this.#adapters.of(at).repair(at);
    const repairs$ = effects$.pipe(
      filter((effect) => effect.kind === 'repair'),
      map(({ target }) => target),
      repairs<StreamRef>(streamKey, repair, this.#foreground$),
    );
    const pulls$ = this.#journalAdvanced.pipe(
      groupBy((serverId) => serverId),
      mergeMap(oneAtATime((serverId) => logged(this.#executor.pull(serverId)))),
    );
    merge(recoveries$, repairs$, pulls$).pipe(takeUntilDestroyed(this.#destroyRef)).subscribe();

    const [hints] = await Promise.all([
      this.#host.addListener('journalAdvanced', ({ serverId }) =>
        this.#journalAdvanced.next(serverId),
      ),
      this.#recover(),
    ]);
    this.#destroyRef.onDestroy(() => void hints.remove());
  }

  /** The recovery barrier. It is one turn of the executor, so no live entry can overtake it. */
  async #recover(): Promise<void> {
    await this.#executor.run(async (work) => {
      // 1. Note where each journal ends.
      const ends = new Map<string, Position | undefined>();
      for (const serverId of this.#servers.opened)
        ends.set(serverId, (await this.#host.getJournalHead({ serverId })).head);
      // 2. Replay each that far, and checkpoint.
      for (const [serverId, end] of ends) if (end) await work.read(serverId, end);
      await work.checkpoint();
      // 3. Hand the host every pending row.
      await this.#dispatcher.resume(work);
      // 4. Start the repairs. Each has its own time limit, and holds back only its own stream.
      for (const adapter of this.#adapters.all) work.apply(adapter.recover(work));
    });
    // 5. Go live.
    await this.#status.refresh();
    for (const serverId of this.#servers.opened) this.#journalAdvanced.next(serverId);
  }
}

/** One failed step must not end the pipeline: the next trigger tries again. */
function logged(step: Promise<void>): Promise<void> {
  return step.catch((error: unknown) => console.error(error));
}
