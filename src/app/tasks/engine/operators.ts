import {
  concatMap,
  defaultIfEmpty,
  defer,
  endWith,
  exhaustMap,
  groupBy,
  ignoreElements,
  mergeMap,
  pipe,
  race,
  repeat,
  retry,
  take,
  takeUntil,
  takeWhile,
  throttle,
  timeout,
  timer,
  type Observable,
  type ObservableInput,
  type OperatorFunction,
} from 'rxjs';

/** How long a repair's first try may take, and how long it waits after a failure. */
const REPAIR_MS = 30_000;

/** The pauses after the first failures of a step that is tried until it succeeds. */
const QUICK_RETRIES_MS = [1000, 3000, 8000];

/** Runs `work`, and emits once when it has succeeded. */
function whenDone(work: () => ObservableInput<unknown>): Observable<null> {
  return defer(work).pipe(ignoreElements(), endWith(null));
}

/** Runs `work` for one request at a time. All requests that come meanwhile cause one more run. */
export function oneAtATime<T>(
  work: (request: T) => ObservableInput<unknown>,
): OperatorFunction<T, never> {
  const untilDone = (request: T): Observable<null> => whenDone(() => work(request));
  return pipe(throttle(untilDone, { leading: true, trailing: true }), ignoreElements());
}

/**
 * Runs each stream's repairs one at a time, each until it succeeds, so a slow one holds back only
 * its own stream. After a failure it waits for a new request, or for 30 s and then for `allowed$`.
 */
export function repairs<T>(
  keyOf: (target: T) => string,
  repair: (target: T) => Observable<unknown>,
  allowed$: Observable<unknown>,
): OperatorFunction<T, never> {
  const later$ = timer(REPAIR_MS).pipe(mergeMap(() => allowed$));
  const untilRepaired = (target: T, requests$: Observable<T>): Observable<unknown> => {
    let tries = 0;
    // Each try gets longer, so that a large history arrives in the end on a slow link.
    const oneTry$ = defer(() => repair(target).pipe(timeout(REPAIR_MS * ++tries)));
    return oneTry$.pipe(retry({ delay: () => race(requests$, later$) }));
  };
  return pipe(
    groupBy(keyOf),
    mergeMap((stream$) => stream$.pipe(oneAtATime((target) => untilRepaired(target, stream$)))),
  );
}

/** Emits `ms` after a value, however many follow it, unless `done$` emits first. */
export function deadline(ms: number, done$: Observable<unknown>): OperatorFunction<unknown, 0> {
  return exhaustMap(() => timer(ms).pipe(takeUntil(done$)));
}

/**
 * Takes `step` whenever the source says that one is due, one at a time, until the source ends. After
 * a failure it waits for `wake$`, or for 1, 3, 8 and from then on 30 s and then for `allowed$`.
 */
export function steps<T>(
  step: (due: T) => ObservableInput<unknown>,
  wake$: Observable<unknown>,
  allowed$: Observable<unknown>,
): OperatorFunction<T, never> {
  const pause = (_: unknown, failures: number): Observable<unknown> =>
    race(wake$, timer(QUICK_RETRIES_MS[failures - 1] ?? REPAIR_MS).pipe(mergeMap(() => allowed$)));
  return pipe(
    take(1),
    concatMap((due) => whenDone(() => step(due))),
    retry({ delay: pause }),
    // Without this end, `repeat` would subscribe to a finished source until the stack overflows.
    defaultIfEmpty('ended'),
    repeat(),
    takeWhile((outcome) => outcome !== 'ended'),
    ignoreElements(),
  );
}
