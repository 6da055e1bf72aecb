import { defer, map, of, tap, type Observable } from 'rxjs';
import { TestScheduler, type RunHelpers } from 'rxjs/testing';
import { deadline, oneAtATime, repairs, steps } from './operators';

function marbles(test: (helpers: RunHelpers) => void) {
  new TestScheduler((actual, expected) => expect(actual).toEqual(expected)).run(test);
}

describe('oneAtATime', () => {
  it('starts at once, and joins all that comes meanwhile into one more run', () =>
    marbles(({ hot, cold, expectObservable, expectSubscriptions }) => {
      const requests = hot('a-b-c---------d');
      const work = cold('   --x--|');
      expectObservable(requests.pipe(oneAtATime(() => work))).toBe('-');
      expectSubscriptions(work.subscriptions).toBe([
        '                   ^----!',
        '                   -----^----!',
        '                   --------------^----!',
      ]);
    }));

  it('gives that run the latest request', () =>
    marbles(({ hot, cold, flush }) => {
      const ran: string[] = [];
      hot<string>('a-b-c')
        .pipe(oneAtATime((name) => (ran.push(name), cold('-----|'))))
        .subscribe();
      flush();
      expect(ran).toEqual(['a', 'c']);
    }));
});

describe('repairs', () => {
  /** Gives each try the next of these outcomes. */
  const inTurn =
    (...tries: Observable<unknown>[]) =>
    () =>
      defer(() => tries.shift()!);

  it('lets a slow repair hold back only its own stream', () =>
    marbles(({ hot, cold, expectSubscriptions }) => {
      const tries = { a: cold('10s |'), b: cold('1s |') };
      hot<'a' | 'b'>('ab 2s b')
        .pipe(repairs<'a' | 'b'>(String, (name) => tries[name], of(true)))
        .subscribe();
      expectSubscriptions(tries.a.subscriptions).toBe('^ 9999ms !');
      expectSubscriptions(tries.b.subscriptions).toBe(['-^ 999ms !', '2002ms ^ 999ms !']);
    }));

  it('drops the result of a try that outlasts 30 s, and gives the next try longer', () =>
    marbles(({ hot, cold, flush, expectSubscriptions }) => {
      const stored: string[] = [];
      const slow = cold<string>('40s (x|)');
      const repair = () => slow.pipe(tap((result) => stored.push(result)));
      hot('a')
        .pipe(repairs(String, repair, of(true)))
        .subscribe();
      expectSubscriptions(slow.subscriptions).toBe(['^ 29999ms !', '60s ^ 39999ms !']);
      flush();
      expect(stored).toEqual(['x']);
    }));

  it('does not try again while the app is hidden', () =>
    marbles(({ hot, cold, expectSubscriptions }) => {
      const second = cold('-|');
      hot('a')
        .pipe(repairs(String, inTurn(cold('#'), second), hot('90s v')))
        .subscribe();
      expectSubscriptions(second.subscriptions).toBe('90s ^!');
    }));

  it('tries again at once on a new request', () =>
    marbles(({ hot, cold, expectSubscriptions }) => {
      const second = cold('-|');
      hot('a 4999ms a')
        .pipe(repairs(String, inTurn(cold('#'), second, cold('|')), of(true)))
        .subscribe();
      expectSubscriptions(second.subscriptions).toBe('5s ^!');
    }));
});

describe('deadline', () => {
  it('counts from the first value, is not put off by later ones, and can be called off', () =>
    marbles(({ hot, expectObservable }) => {
      const unsaved = hot('a-a-a---a-----a-----');
      const saved = hot('  ----------s---------');
      const due = '        -----x-------------x';
      expectObservable(
        unsaved.pipe(
          deadline(5, saved),
          map(() => 'x'),
        ),
      ).toBe(due);
    }));
});

describe('steps', () => {
  it('backs off after failures, wakes early, and looks for the next step after a success', () =>
    marbles(({ hot, cold, expectSubscriptions }) => {
      const [failing, working] = [cold('#'), cold('9ms |')];
      const tries = [failing, failing, failing, working];
      const due$ = defer(() => (tries.length ? of(tries.shift()!) : cold<never>('-')));
      due$.pipe(steps((step) => step, hot('5s w'), of(true))).subscribe();
      expectSubscriptions(failing.subscriptions).toBe(['(^!)', '1s (^!)', '4s (^!)']);
      expectSubscriptions(working.subscriptions).toBe('5s ^ 8ms !');
    }));

  it('does not try again while that is not allowed', () =>
    marbles(({ hot, cold, expectSubscriptions }) => {
      const tries = [cold('#'), cold('-')];
      const [, second] = tries;
      defer(() => of(tries.shift()!))
        .pipe(steps((step) => step, cold('-'), hot('60s a')))
        .subscribe();
      expectSubscriptions(second.subscriptions).toBe('60s ^');
    }));

  it('ends when its source ends with no step due', () =>
    marbles(({ cold, expectObservable, expectSubscriptions }) => {
      const ending = cold('--|');
      const due = [cold('a'), ending];
      const due$ = defer(() => due.shift() ?? cold('-'));
      expectObservable(due$.pipe(steps(() => cold('-|'), cold('-'), cold('-')))).toBe('---|');
      expectSubscriptions(ending.subscriptions).toBe('-^-!');
    }));
});
