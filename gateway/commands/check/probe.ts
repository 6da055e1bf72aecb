import type { Feature } from '../../../src/protocol/task-api.ts';
import type { Trial } from './trial.ts';

/** A test of one thing that a server must or may do. */
export interface Probe {
  readonly name: string;
  /** What the user loses if a server lacks this. It is absent when the protocol requires it. */
  readonly without?: string;
  /** The later probes build on this one, so its failure ends the section. */
  readonly essential?: true;
  /** Throws an error that says what is wrong, or `Skipped`, or `Lacking`. */
  test(trial: Trial): void | Promise<void>;
}

/** The probes of one feature. They run only if the server lists it. */
export interface FeatureSection {
  readonly feature: Feature;
  /** What the user loses if a server does not list it. It is absent if that is up to the agents. */
  readonly without?: string;
  readonly probes: readonly Probe[];
}

/** A probe could not tell. The message says why. */
export class Skipped extends Error {}

/** A server leaves out something optional, in a probe that would fail it for doing that badly. */
export class Lacking extends Error {}

export function expect(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new Error(otherwise);
}

export function skipUnless(holds: unknown, reason: string): asserts holds {
  if (!holds) throw new Skipped(reason);
}

/** Stands for something that only an agent which follows a script could show. */
export function needsAgent(name: string, deed: string): Probe {
  return { name, test: () => skipUnless(false, `it needs an agent that ${deed}`) };
}

/** Whether each number is above the one before it. */
export function rises(numbers: readonly number[]): boolean {
  return numbers.every((number, at) => number > (numbers[at - 1] ?? -Infinity));
}
