import { computed, DestroyRef, inject, Injectable } from '@angular/core';
import { takeUntilDestroyed, toObservable, toSignal } from '@angular/core/rxjs-interop';
import {
  concatMap,
  defer,
  EMPTY,
  filter,
  map,
  merge,
  mergeMap,
  pairwise,
  skip,
  startWith,
  takeUntil,
  timer,
  type Observable,
} from 'rxjs';
import { AppVisibility } from '../../../lifecycle/app-visibility';
import { HostStatus } from '../../../servers/host-status';
import { keepsConversations, Servers } from '../../../servers/servers';
import { ConversationRepository } from '../../../storage/conversation-repository';
import type { HostState } from '../../../stream-host/host-state';
import { ChatStreamCoordinator } from '../../engine/chat-stream-coordinator';
import { steps } from '../../engine/operators';
import { ListPoller } from './list-poller';
import { isOnItsWay, Outbox } from './outbox';
import { TaskFetcher } from './task-fetcher';
import { Upgrade } from './upgrade';

/** A task changes its row several times in a burst, and one answer should take them all. */
const POLL_PAUSE_MS = 250;

/**
 * Keeps the device's copy in step with each server that holds conversations. For each account it
 * reads the list and fetches tasks while the app is visible, and delivers the outbox.
 */
@Injectable({ providedIn: 'root' })
export class ConversationSync {
  readonly #servers = inject(Servers);
  readonly #status = inject(HostStatus);
  readonly #visibility = inject(AppVisibility);
  readonly #conversations = inject(ConversationRepository);
  readonly #coordinator = inject(ChatStreamCoordinator);
  readonly #poller = inject(ListPoller);
  readonly #fetcher = inject(TaskFetcher);
  readonly #outbox = inject(Outbox);
  readonly #upgrade = inject(Upgrade);
  readonly #destroyRef = inject(DestroyRef);

  /** An account that may still take over another's conversations waits, or it would list them twice. */
  readonly #accounts$ = toObservable(
    computed(() =>
      this.#servers
        .signedIn()
        .filter((server) => keepsConversations(server) && !this.#servers.get(server.movesFrom))
        .map(({ id }) => id),
    ),
  );

  readonly #foreground$ = toObservable(this.#visibility.foreground).pipe(filter(Boolean));

  /** The conversation on screen, each time that it comes there. */
  readonly #opened$ = toObservable(
    computed(() => (this.#visibility.foreground() ? this.#visibility.conversationId() : undefined)),
  ).pipe(filter((id) => id !== undefined));

  /** Each conversation whose ask the overview shows. */
  readonly #asking$ = toObservable(
    computed(() => (this.#visibility.foreground() ? this.#visibility.askingIds() : [])),
  ).pipe(mergeMap((ids) => ids));

  /** Changes when a pending row comes, goes or is accepted, and not with each delta. */
  readonly #pending = toSignal(
    this.#coordinator.work$.pipe(
      map(({ tasks }) =>
        [...tasks.values()].map((task) => [task.requestId, isOnItsWay(task)]).join(),
      ),
    ),
  );

  /** Emits now, and whenever a step may have become due. */
  readonly #changes$ = toObservable(
    computed(() => [
      this.#conversations.all(),
      this.#pending(),
      this.#fetcher.justOpened(),
      this.#visibility.foreground(),
      this.#visibility.askingIds(),
    ]),
  );

  /** Emits when a server that could not be reached is worth another try at once. */
  readonly #wake$ = merge(
    toObservable(this.#visibility.conversationId).pipe(skip(1)),
    toObservable(this.#visibility.foreground).pipe(skip(1)),
    toObservable(this.#status.state).pipe(
      pairwise(),
      filter(([before, now]) => reachability(now) > reachability(before)),
    ),
  ).pipe(filter(() => this.#visibility.foreground()));

  start(): void {
    const accounts$ = this.#accounts$.pipe(
      startWith<string[]>([]),
      pairwise(),
      mergeMap(([before, now]) => now.filter((id) => !before.includes(id))),
      mergeMap((id) =>
        this.#sync(id).pipe(takeUntil(this.#accounts$.pipe(filter((all) => !all.includes(id))))),
      ),
    );
    const opening$ = this.#opened$.pipe(
      concatMap((id) => this.#fetcher.open(id).catch((error: unknown) => console.error(error))),
    );
    const asking$ = this.#asking$.pipe(
      concatMap((id) => this.#fetcher.follow(id).catch((error: unknown) => console.error(error))),
    );
    merge(accounts$, opening$, asking$).pipe(takeUntilDestroyed(this.#destroyRef)).subscribe();
  }

  #sync(serverId: string): Observable<never> {
    const poll = (): Observable<unknown> =>
      defer(() => this.#poller.poll(serverId)).pipe(
        concatMap((more) => (more ? EMPTY : timer(POLL_PAUSE_MS))),
      );
    const { work$ } = this.#coordinator;
    return merge(
      this.#foreground$.pipe(steps(poll, this.#wake$, this.#foreground$)),
      this.#whenever(
        () => this.#outbox.next(serverId, this.#coordinator.now),
        (conversation) => this.#outbox.deliver(conversation),
      ),
      this.#whenever(
        () => (this.#visibility.foreground() ? this.#fetcher.next(serverId) : undefined),
        (conversation) => this.#fetcher.fetchChanges(conversation),
      ),
      merge(this.#changes$, work$.pipe(filter((work) => work.streams.size > 0))).pipe(
        filter(() => this.#upgrade.ready(serverId, this.#coordinator.now).length > 0),
        steps(() => this.#upgrade.carryOver(serverId), this.#wake$, this.#foreground$),
      ),
    );
  }

  /** Takes a step for whatever `next` finds. A retry looks again, since something else may have become urgent. */
  #whenever<T>(next: () => T | undefined, step: (due: T) => Promise<void>): Observable<never> {
    return this.#changes$.pipe(
      mergeMap(() => [next()].filter((due) => due !== undefined)),
      steps(step, this.#wake$, this.#foreground$),
    );
  }
}

/** Rises when the network returns, an account is signed in again, or one of its requests gets through. */
function reachability({ online, accounts }: HostState): number {
  const signs = Object.values(accounts).flatMap(({ needsSignIn, requests }) => [
    !needsSignIn,
    Object.values(requests).some(({ kind }) => kind === 'live'),
  ]);
  return [online, ...signs].filter(Boolean).length;
}
