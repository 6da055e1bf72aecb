// Gives code that runs in a simulated process that process's clock, timers and randomness.
import crypto from 'node:crypto';
import timers from 'node:timers/promises';
import { running, type Event, type Process } from '../world/world.ts';

/** Replaces a function, but only for calls from a simulated process. */
export function simulate(
  owner: any,
  name: string,
  simulated: (this: any, process: Process, args: any[], real: (...args: any[]) => any) => unknown,
): void {
  const real = owner[name];
  owner[name] = function (...args: any[]) {
    const process = running.getStore();
    return process ? simulated.call(this, process, args, real) : real.apply(this, args);
  };
}

/** As much of Node's `Timeout` as the product and its libraries use. */
class Timer {
  #event?: Event;

  constructor(
    readonly process: Process,
    readonly callback: () => void,
    readonly ms: number,
    readonly repeats = false,
  ) {
    this.refresh();
  }

  refresh(): this {
    this.clear();
    this.#event = this.process.after(this.ms, () => {
      if (this.repeats) this.refresh();
      this.callback();
    });
    return this;
  }

  clear(): void {
    if (this.#event) this.#event.run = undefined;
  }

  unref(): this {
    return this;
  }

  [Symbol.dispose](): void {
    this.clear();
  }
}

for (const kind of ['Timeout', 'Interval']) {
  simulate(globalThis, `set${kind}`, (process, [callback, ms, ...args]) => {
    return new Timer(
      process,
      () => callback(...args),
      Math.max(Math.round(ms) || 1, 1),
      kind === 'Interval',
    );
  });
}
simulate(
  globalThis,
  'setImmediate',
  (process, [callback, ...args]) => new Timer(process, () => callback(...args), 0),
);
for (const name of ['clearTimeout', 'clearInterval', 'clearImmediate'] as const) {
  const real = globalThis[name];
  globalThis[name] = (timer: any) => (timer instanceof Timer ? timer.clear() : real(timer));
}
simulate(timers, 'setImmediate', (process) => process.sleep(0));
simulate(timers, 'setTimeout', (process, [ms, value, { signal } = {} as any]) => {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    process.after(ms, () => resolve(value));
    signal?.addEventListener('abort', () => reject(signal.reason));
  });
});

/** The app uses a channel only to give the browser a turn. */
globalThis.MessageChannel = class {
  readonly port1 = { onmessage: () => undefined, close: () => undefined };
  readonly port2 = { postMessage: () => setImmediate(() => this.port1.onmessage()) };
} as any;

simulate(Date, 'now', ({ wallTime }) => wallTime);
simulate(performance, 'now', ({ world }) => world.now);

simulate(Math, 'random', ({ dice }) => dice.next());
simulate(crypto, 'randomBytes', ({ dice }, [count]) => dice.bytes(count));
for (const owner of [crypto, globalThis.crypto]) {
  simulate(owner, 'randomUUID', ({ dice }) =>
    dice
      .bytes(15)
      .toString('hex')
      .replace(/(.{8})(.{4})(.{3})(.{3})/, '$1-$2-4$3-8$4-'),
  );
}

// Node keeps a combined signal for as long as it has a listener, where a browser lets go of it.
simulate(AbortSignal, 'any', (_, [signals]) => {
  const combined = new AbortController();
  for (const signal of signals) {
    if (signal.aborted) combined.abort(signal.reason);
    signal.addEventListener('abort', () => combined.abort(signal.reason));
  }
  return combined.signal;
});
