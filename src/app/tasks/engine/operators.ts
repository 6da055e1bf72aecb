import {
  defer,
  endWith,
  exhaustMap,
  groupBy,
  ignoreElements,
  mergeMap,
  pipe,
  race,
  retry,
  takeUntil,
  throttle,
  timeout,
  timer,
  type Observable,
  type ObservableInput,
  type OperatorFunction,
} from 'rxjs';

/** How long a repair's first try may take, and how long it waits after a failure. */
export const REPAIR_MS = 30_000;

/** Runs `work` for one request at a time. All requests that come meanwhile cause one more run. */
export function oneAtATime<T>(
  work: (request: T) => ObservableInput<unknown>,
): OperatorFunction<T, never> {
  const untilDone = (request: T): Observable<null> =>
    defer(() => work(request)).pipe(ignoreElements(), endWith(null));
  return pipe(throttle(untilDone, { leading: true, trailing: true }), ignoreElements());
}

/** Gives each key a pipeline of its own, so that a slow one holds back no other. */
export function perKey<T, R>(
  keyOf: (value: T) => string,
  handle: (values$: Observable<T>) => Observable<R>,
): OperatorFunction<T, R> {
  return pipe(groupBy(keyOf), mergeMap(handle));
}

/**
 * Runs each stream's repairs one at a time, each until it succeeds. After a failure it waits for a
 * new request, or for half a minute and then for `allowed$`.
 */
export function repairs<T>(
  keyOf: (target: T) => string,
  repair: (target: T) => Observable<unknown>,
  allowed$: Observable<unknown>,
): OperatorFunction<T, never> {
  const later$ = timer(REPAIR_MS).pipe(mergeMap(() => allowed$));
  return perKey(keyOf, (requests$) =>
    requests$.pipe(
      oneAtATime((target) => {
        let tries = 0;
        // Each try gets longer, so that a large history arrives in the end on a slow link.
        return defer(() => repair(target).pipe(timeout(REPAIR_MS * ++tries))).pipe(
          retry({ delay: () => race(requests$, later$) }),
        );
      }),
    ),
  );
}

/** Emits `ms` after a value, however many follow it, unless `done$` emits first. */
export function deadline(ms: number, done$: Observable<unknown>): OperatorFunction<unknown, 0> {
  return exhaustMap(() => timer(ms).pipe(takeUntil(done$)));
}
