import { hash } from 'node:crypto';

/** Numbers that depend only on the seed and on how many have been drawn. */
export class Random {
  readonly #seed: string;
  #drawn = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  below(limit: number): number {
    return hash('sha256', `${this.#seed} ${this.#drawn++}`, 'buffer').readUInt32BE() % limit;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  /** A key, each as likely as its weight says. */
  weighted<Key extends string>(weights: Record<Key, number>): Key {
    return this.pick(
      Object.entries<number>(weights).flatMap(([key, weight]) => Array(weight).fill(key)),
    );
  }
}
