import { inject, Injectable } from '@angular/core';
import { toObservable, toSignal } from '@angular/core/rxjs-interop';
import {
  BehaviorSubject,
  combineLatest,
  filter,
  map,
  mergeMap,
  pairwise,
  type Observable,
} from 'rxjs';
import { AppVisibility } from '../../lifecycle/app-visibility';
import { HostStatus } from '../../servers/host-status';
import { ConversationRepository } from '../../storage/conversation-repository';
import type { Milestone } from './milestones';
import { Adapters } from './protocol-adapter';
import type { LiveConversation } from './task-view';
import { tasksIn, type Work } from './work-state';

const NO_WORK: Work = { tasks: new Map(), streams: new Map() };

/** Publishes the state of all unfinished work. No page owns a stream: pages only watch. */
@Injectable({ providedIn: 'root' })
export class ChatStreamCoordinator {
  readonly #adapters = inject(Adapters);
  readonly #conversations = inject(ConversationRepository);
  readonly #work = new BehaviorSubject(NO_WORK);
  readonly #host$ = toObservable(inject(HostStatus).state);

  /** Stands still while the app is hidden, so that nothing renders. */
  readonly #visibleWork$ = combineLatest([
    this.#work,
    toObservable(inject(AppVisibility).foreground),
  ]).pipe(
    filter(([, foreground]) => foreground),
    map(([work]) => work),
  );

  /** The work now, and after each change. */
  readonly work$ = this.#work.asObservable();

  /** The work as screens show it. */
  readonly work = toSignal(this.#visibleWork$, { initialValue: NO_WORK });

  /** Each end of a task and each new ask, as it happens. */
  readonly milestones$: Observable<Milestone> = this.#work.pipe(
    pairwise(),
    mergeMap(([before, after]) =>
      this.#adapters.all.flatMap((each) => each.milestones(before, after)),
    ),
  );

  /** The work as last published, also while the app is hidden. */
  get now(): Work {
    return this.#work.value;
  }

  /** What is running in a conversation. A late subscriber gets the current state first. */
  watch(conversationId: string): Observable<LiveConversation> {
    return combineLatest([this.#visibleWork$, this.#host$]).pipe(
      map(([work, host]) => {
        const conversation = this.#conversations.all().get(conversationId);
        const stream = conversation && this.#adapters.streamOf(conversation, work);
        return {
          tasks: tasksIn(work, conversationId).map((task) =>
            this.#adapters.of(task).viewOf(task, host, work),
          ),
          shared: stream && this.#adapters.of(stream).sharing?.viewOf(stream, host),
        };
      }),
    );
  }

  publish(work: Work): void {
    this.#work.next(work);
  }
}
