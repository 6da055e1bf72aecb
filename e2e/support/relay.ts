import { setImmediate, setTimeout } from 'node:timers/promises';
import type { Injection } from './faults.ts';

/** The client's end of a proxied connection. */
export interface Outlet {
  /** `last` marks the piece that completes an event. */
  write(piece: Buffer, last: boolean): void;
  end(): void;
  reset(): void;
}

/** Carries what a server says to the client, in order, through whatever faults afflict it. */
export class Relay {
  /** The events that have reached the client. */
  readonly events: string[] = [];
  readonly #outlet: Outlet;
  readonly #faults: { injection: Injection; since: number }[] = [];
  #queue = Promise.resolve();
  #opened = false;
  #dead = false;

  constructor(outlet: Outlet) {
    this.#outlet = outlet;
  }

  /** Applies a fault from now on. Its `after` counts from here. */
  afflict(injection: Injection): void {
    this.#faults.push({ injection, since: this.events.length });
    if (this.#opened) this.#enqueue(() => this.#atBoundary());
  }

  /** Sends the answer's headers. */
  open(sendHeaders: () => void): void {
    this.#enqueue(async () => {
      await this.#atBoundary();
      if (this.#dead) return;
      sendHeaders();
      this.#opened = true;
      await this.#atBoundary();
    });
  }

  /** Sends one event, with the blank line that ends it in SSE. */
  event(original: string): void {
    this.#enqueue(async () => {
      let event = original;
      for (const { injection } of this.#faults) {
        if (injection.fault.kind === 'respell') event = injection.fault.respell(event);
      }
      if (!event) return;
      await this.#write(Buffer.from(event));
      this.events.push(event);
      await this.#atBoundary();
    });
  }

  /** Sends bytes that are not an event: a heartbeat, or an ordinary body. */
  bytes(bytes: Buffer): void {
    this.#enqueue(() => this.#write(bytes));
  }

  /** Runs a last step, once everything before it has gone out. */
  finish(step: () => void): void {
    this.#enqueue(async () => {
      this.#dead = true;
      step();
    });
  }

  /** Resets the connection at once, whatever is waiting. */
  reset(): void {
    this.#dead = true;
    this.#outlet.reset();
  }

  #enqueue(step: () => Promise<void>): void {
    this.#queue = this.#queue.then(() => (this.#dead ? undefined : step()));
  }

  async #write(bytes: Buffer): Promise<void> {
    let size = bytes.length;
    let delay = 0;
    for (const { injection } of this.#faults) {
      if (injection.fault.kind === 'split') size = injection.fault.bytes;
      if (injection.fault.kind === 'slow') delay = injection.fault.ms;
    }
    for (let at = 0; at < bytes.length; at += size) {
      await (delay ? setTimeout(delay) : setImmediate());
      if (this.#dead) return;
      this.#outlet.write(bytes.subarray(at, at + size), at + size >= bytes.length);
    }
  }

  async #atBoundary(): Promise<void> {
    for (const { injection, since } of this.#faults) {
      const { fault } = injection;
      const after = 'after' in fault ? fault.after : undefined;
      if (after !== undefined && (!this.#opened || this.events.length - since < after)) continue;
      switch (fault.kind) {
        case 'hold':
          await injection.lifted;
          break;
        case 'mute':
          this.#dead = true;
          return;
        case 'close':
          this.#dead = true;
          return this.#outlet.end();
        case 'reset':
        case 'lose-answer':
          // A reset would overtake the event that was written in this same turn.
          await setImmediate();
          return this.reset();
      }
    }
  }
}
