import { inject, Injectable } from '@angular/core';
import { toObservable, toSignal } from '@angular/core/rxjs-interop';
import {
  BehaviorSubject,
  combineLatest,
  filter,
  map,
  pairwise,
  mergeMap,
  type Observable,
} from 'rxjs';
import { HostStatus } from '../../servers/host-status';
import { AppVisibility } from '../../lifecycle/app-visibility';
import type { Work } from './work-state';
import { milestonesBetween, type Milestone } from './milestones';
import type { TaskView } from './task-view';
import { viewOfTask } from '../view/views';

const NO_WORK: Work = { tasks: new Map(), sessions: new Map() };

/** Publishes the state of all unfinished work. No page owns a stream: pages only watch. */
@Injectable({ providedIn: 'root' })
export class ChatStreamCoordinator {
  readonly #work = new BehaviorSubject(NO_WORK);
  readonly #host = toObservable(inject(HostStatus).state);
  readonly #foreground = toObservable(inject(AppVisibility).foreground);

  /** The work now, and each change. */
  readonly work$ = this.#work.asObservable();

  /** The same for screens. It stands still while the app is hidden, so that nothing renders. */
  readonly work = toSignal(
    combineLatest([this.#work, this.#foreground]).pipe(
      filter(([, foreground]) => foreground),
      map(([work]) => work),
    ),
    { initialValue: NO_WORK },
  );

  /** Each end of a task and each new ask, as it happens. */
  readonly milestones$: Observable<Milestone> = this.#work.pipe(
    pairwise(),
    mergeMap(([before, after]) => milestonesBetween(before, after)),
  );

  /** One request's state, starting with the current one. Undefined once its result is stored. */
  watch(requestId: string): Observable<TaskView | undefined> {
    return combineLatest([this.#work, this.#host]).pipe(
      map(([work, host]) => {
        const task = work.tasks.get(requestId);
        return task && viewOfTask(task, work, host);
      }),
    );
  }

  publish(work: Work): void {
    this.#work.next(work);
  }
}
