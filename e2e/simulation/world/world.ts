import { AsyncLocalStorage } from 'node:async_hooks';
import { createHash } from 'node:crypto';
import { Dice } from './dice.ts';

/** It is in the past, so that every real file is newer than any simulated moment. */
const BEGINNING = Date.UTC(2024, 0, 1);
const realImmediate = setImmediate;

/** The process whose code is running. It is empty outside the simulation. */
export const running = new AsyncLocalStorage<Process>();

export interface Event {
  readonly at: number;
  readonly process: Process;
  run?: () => unknown;
}

/** A computer. Its clock and its disk outlast its processes. */
export interface Machine {
  readonly name: string;
  /** How far its wall clock is from the true time. */
  skew: number;
  diskFull: boolean;
  /** The process dies at this many half-writes from now: an odd one is just before a write. */
  diesIn?: number;
}

/** One life of a program. Once it is dead, none of its timers or calls ever returns. */
export class Process {
  alive = true;
  readonly dice: Dice;
  readonly #onDeath: (() => void)[] = [];

  constructor(
    readonly world: World,
    readonly machine: Machine,
    life: number,
  ) {
    this.dice = new Dice(`${world.seed} ${machine.name} ${life}`);
  }

  get wallTime(): number {
    return BEGINNING + this.world.now + this.machine.skew;
  }

  run<T>(work: () => T): T {
    return running.run(this, work);
  }

  after(ms: number, run: () => unknown): Event {
    return this.world.schedule({ at: this.world.now + ms, process: this, run });
  }

  sleep(ms: number): Promise<void> {
    return new Promise((wake) => this.after(ms, wake));
  }

  onDeath(listener: () => void): void {
    this.#onDeath.push(listener);
  }

  /** Frees something once the story is over. Node and Angular would otherwise hold on to every world. */
  release(free: () => unknown): void {
    this.world.ending.defer(() => void this.run(free));
  }

  kill(): void {
    if (!this.alive) return;
    this.alive = false;
    this.world.log(this.machine.name, 'dies');
    for (const listener of this.#onDeath) this.world.outside.run(listener);
  }

  /** Called on each side of a write. It returns false if the process is dead by then. */
  survives(): boolean {
    const { machine } = this;
    if (this.alive && machine.diesIn !== undefined && --machine.diesIn === 0) {
      machine.diesIn = undefined;
      this.kill();
      this.world.reach(`a ${machine.name === 'gateway' ? 'gateway' : 'device'} died at a write`);
    }
    return this.alive;
  }
}

/** Virtual time. One event runs at a time, and all that it sets off settles before the next. */
export class World {
  now = 0;
  /** What is in no process that can die: the users, the network and the faults. */
  readonly outside: Process;
  /** The rare states that were reached, and how often. */
  readonly reached = new Map<string, number>();
  /** What a live process threw and did not catch. */
  readonly errors: string[] = [];
  readonly ending = new DisposableStack();
  readonly #trace = createHash('sha256');
  /** The latest event comes first, and among equals the last scheduled. */
  readonly #events: Event[] = [];
  readonly #fileJobs: (() => Promise<void>)[] = [];

  constructor(
    readonly seed: string,
    readonly verbose = false,
  ) {
    this.outside = new Process(this, { name: 'outside', skew: 0, diskFull: false }, 0);
  }

  get trace(): string {
    return this.#trace.copy().digest('hex');
  }

  log(who: string, what: string): void {
    // The name of the world's temporary folder is the one thing that is not drawn from its seed.
    const line = `${this.now} ${who}: ${what.replace(/holdfast-simulation-\w+/g, '')}\n`;
    this.#trace.update(line);
    if (this.verbose) process.stdout.write(line);
  }

  reach(state: string): void {
    this.reached.set(state, (this.reached.get(state) ?? 0) + 1);
  }

  schedule(event: Event): Event {
    this.#events.splice(this.#events.findLastIndex(({ at }) => at > event.at) + 1, 0, event);
    return event;
  }

  /** Real files and git take no virtual time, and one call at a time, so their order is fixed. */
  withFiles<T>(process: Process, job: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) =>
      this.#fileJobs.push(async () => {
        if (process.alive) await running.exit(job).then(resolve, reject);
      }),
    );
  }

  /** Runs events until `story` is over. */
  async play<T>(story: () => Promise<T>): Promise<T> {
    let over = false;
    const result = this.outside.run(story).finally(() => (over = true));
    result.catch(() => undefined);
    for (;;) {
      await new Promise(realImmediate);
      if (over) return result;
      if (this.#fileJobs.length > 0) await this.#fileJobs.shift()!();
      else this.#runNext();
    }
  }

  #runNext(): void {
    let event = this.#events.pop();
    while (event && !(event.run && event.process.alive)) event = this.#events.pop();
    if (!event) throw new Error(`Nothing is left to happen in ${this.seed}`);
    this.now = event.at;
    try {
      event.process.run(event.run!);
    } catch (error) {
      this.threw(event.process, error);
    }
  }

  threw({ alive, machine }: Process, error: any): void {
    if (!alive) return;
    this.errors.push(`the ${machine.name} threw ${error?.message ?? error}`);
    if (this.verbose) process.stdout.write(`${error?.stack}\n`);
  }
}
