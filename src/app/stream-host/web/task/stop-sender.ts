import { fieldsOf, idOf } from '../../../../protocol/sse';
import type { TaskRequest } from '../../definitions';
import type { AccountContext } from '../http/account-context';
import { RetryingOperation } from '../http/retrying-operation';
import { AttemptError, failureOf, type Rejected } from '../http/failure';
import { cancelCall, withdrawCall } from './task-calls';

const TASK_STATUSES = ['queued', 'running', 'waiting', 'completed', 'failed', 'cancelled'];

/** What the server says of a task once it has the cancel. */
export interface CancelledTask {
  readonly taskId?: string;
  /** It was cancelled before the agent began, so there is nothing to read. */
  readonly neverRan: boolean;
}

/** The task that is being stopped. */
export interface StoppedTask {
  readonly request: TaskRequest;
  readonly taskId?: string;
  onCancelled(task: CancelledTask): void;
  /** The server itself says that it has no cancel route. */
  abandon(): void;
  rejected(failure: Rejected): void;
}

/** Delivers a task's Stop, until the server itself confirms or refuses it. */
export class StopSender extends RetryingOperation {
  confirmed = false;
  /** Whether the cancel's result is unknown, so that only the task's stream can tell. */
  inDoubt = false;
  readonly #task: StoppedTask;
  readonly #withdrawFirst: string[];

  constructor(account: AccountContext, task: StoppedTask) {
    super(account);
    this.#task = task;
    this.#withdrawFirst = [...(task.request.withdrawFirst ?? [])];
  }

  protected step(): void {
    this.attempt((signal) => this.#cancel(signal));
  }

  protected rejected(failure: Rejected): void {
    if (!this.#withdrawFirst.shift()) this.#task.rejected(failure);
  }

  async #cancel(signal: AbortSignal): Promise<void> {
    const [followUp] = this.#withdrawFirst;
    const { taskId, request } = this.#task;
    const call = followUp ? withdrawCall(followUp) : cancelCall(request, taskId);
    let body: string;
    try {
      body = await this.account.endpoint.expect({ ...call, signal });
    } catch (error) {
      const failure = failureOf(error);
      if (failure.kind !== 'refused') throw error;
      this.inDoubt ||= this.is('lost');
      if (!failure.code || (failure.status !== 404 && failure.status !== 405)) throw error;
      return void (this.#withdrawFirst.shift() ?? this.#task.abandon());
    }
    signal.throwIfAborted();
    const { status, started, task_id: named } = fieldsOf(body);
    // A proxy's JSON may have a `status` too, but it names no task.
    const own = TASK_STATUSES.includes(String(status)) && (status === 'cancelled' || idOf(named));
    if (!own) {
      this.inDoubt = true;
      throw new AttemptError({ kind: 'transport' });
    }
    this.resetBackOff();
    if (this.#withdrawFirst.shift()) return;
    this.confirmed = true;
    this.#task.onCancelled({
      taskId: idOf(named),
      neverRan: status === 'cancelled' && started !== true,
    });
  }
}
