import { inject, Injectable } from '@angular/core';
import { toObservable } from '@angular/core/rxjs-interop';
import { Router } from '@angular/router';
import {
  EMPTY,
  filter,
  fromEvent,
  merge,
  switchMap,
  take,
  takeUntil,
  timer,
  type Observable,
} from 'rxjs';
import { Navigation } from '../common/navigation';
import { AppVisibility } from '../lifecycle/app-visibility';
import { ConversationList } from '../tasks/view/conversation-list';

/** After a shorter absence, such as a trip to the camera, the user is still at the same job. */
const ABSENCE_MS = 5 * 60_000;
/** How long the servers get to bring their news. */
const NEWS_MS = 3000;
/** On a wider screen the list is always in view. */
const NARROW = '(width < 46rem)';

/**
 * A phone's app is resumed far more often than it is started. If it was left in a conversation that has
 * been quiet since, and something else needs the user, a return opens the overview as a start does.
 */
@Injectable({ providedIn: 'root' })
export class ReturnToOverview {
  readonly #router = inject(Router);
  readonly #navigation = inject(Navigation);
  readonly #list = inject(ConversationList);
  readonly #visibility = inject(AppVisibility);
  readonly #foreground$ = toObservable(this.#visibility.foreground);
  readonly #active$ = toObservable(this.#list.active);

  start(): void {
    this.#foreground$
      .pipe(
        filter((foreground) => !foreground),
        switchMap(() => this.#whenNeededElsewhere()),
      )
      .subscribe(() => void this.#navigation.overview());
  }

  #whenNeededElsewhere(): Observable<unknown> {
    const [leftAt, id] = [Date.now(), this.#visibility.conversationId()];
    const stateNow = (): string => {
      const { activity = 'idle', conversation } = this.#list.byId().get(id ?? '') ?? {};
      return `${activity} ${conversation?.updatedAt}`;
    };
    const left = stateNow();
    if (id === undefined || !left.startsWith('idle')) return EMPTY;
    // A tapped notification, a share or a touch shows that the user came for something else.
    const over$ = merge(
      timer(NEWS_MS),
      this.#router.events,
      fromEvent(document, 'pointerdown'),
      fromEvent(document, 'keydown'),
    );
    return this.#foreground$.pipe(
      filter(Boolean),
      take(1),
      filter(() => Date.now() - leftAt >= ABSENCE_MS && matchMedia(NARROW).matches),
      switchMap(() => this.#active$.pipe(takeUntil(over$))),
      filter(
        (active) =>
          active.length > 0 && stateNow() === left && this.#visibility.conversationId() === id,
      ),
      take(1),
    );
  }
}
