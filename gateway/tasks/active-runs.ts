import { EventEmitter } from 'node:events';
import type { Task } from '../store/tasks.ts';
import type { Run } from './run.ts';

/**
 * The runs that are under way, and the conversations that they hold. It emits `ready` when a
 * conversation may be able to start a task, and `busy` when the first run begins or the last ends.
 */
export class ActiveRuns extends EventEmitter<{ ready: [conversationId: number]; busy: [boolean] }> {
  /** By the task's `seq`. A stopped run stays until its agent has let go of it. */
  readonly #runs = new Map<number, Run>();
  /** How many runs and other jobs hold each conversation. */
  readonly #holds = new Map<number, number>();
  readonly #turns = new Map<number, Run>();
  #busy = false;

  get busy(): boolean {
    return this.#busy;
  }

  all(): Run[] {
    return [...this.#runs.values()];
  }

  of({ seq }: Task): Run | undefined {
    return this.#runs.get(seq);
  }

  /** The run whose turn it is in a conversation. */
  turnIn(conversationId: number): Run | undefined {
    return this.#turns.get(conversationId);
  }

  isHeld(conversationId: number): boolean {
    return this.#holds.has(conversationId);
  }

  /**
   * Keeps a conversation's next task waiting until the result is disposed of. A run that finds the
   * conversation free has its turn. One that joins it is a message that steers that turn.
   */
  hold(conversationId: number, run?: Run): Disposable {
    const held = new DisposableStack();
    // The next task starts first, so that the gateway does not look idle between two.
    held.defer(() => this.#announce());
    held.defer(() => void this.emit('ready', conversationId));
    if (run) {
      this.#runs.set(run.task.seq, run);
      held.defer(() => void this.#runs.delete(run.task.seq));
    }
    if (run && !this.isHeld(conversationId)) {
      this.#turns.set(conversationId, run);
      held.defer(() => void this.#turns.delete(conversationId));
    }
    this.#count(conversationId, 1);
    held.defer(() => this.#count(conversationId, -1));
    this.#announce();
    return held;
  }

  #count(conversationId: number, change: number): void {
    const holds = (this.#holds.get(conversationId) ?? 0) + change;
    if (holds > 0) this.#holds.set(conversationId, holds);
    else this.#holds.delete(conversationId);
  }

  #announce(): void {
    const busy = this.#runs.size > 0;
    if (busy !== this.#busy) this.emit('busy', (this.#busy = busy));
  }
}
