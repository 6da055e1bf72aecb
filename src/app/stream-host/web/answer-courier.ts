import type { Answer } from '../journal-entry';
import type { AccountContext } from './account-context';
import { Errand } from './errand';
import { Setback, verdictOf } from './setback';

/** Answers that the server will never take, however often they are sent. */
const HOPELESS = [400, 404, 405, 409, 410, 413, 422];

interface AskingTask {
  readonly request: { readonly requestId: string };
  readonly taskId?: string;
}

/** Delivers a task's answers, beside its stream. */
export class AnswerCourier extends Errand {
  readonly #task: AskingTask;
  readonly #seen = new Set<string>();
  readonly #waiting: Answer[] = [];

  constructor(account: AccountContext, task: AskingTask) {
    super(account);
    this.#task = task;
  }

  /** False when that ask has had its answer. */
  add(answer: Answer): boolean {
    if (this.#seen.has(answer.askId)) return false;
    this.#seen.add(answer.askId);
    this.#waiting.push(answer);
    return true;
  }

  protected step(): void {
    const [answer] = this.#waiting;
    const { taskId } = this.#task;
    if (!answer || !taskId) return;
    this.attempt(async (signal) => {
      const path = `tasks/${encodeURIComponent(taskId)}/answers`;
      await this.account.endpoint
        .expect({ method: 'POST', path, body: answer.body, signal })
        .catch((error: unknown) => {
          const verdict = verdictOf(error);
          if (verdict.kind !== 'refused') throw error;
          if (!HOPELESS.includes(verdict.status)) throw new Setback({ kind: 'transport' });
        });
      signal.throwIfAborted();
      this.#done();
    });
  }

  protected rejected(): void {
    this.#done();
  }

  #done(): void {
    const answer = this.#waiting.shift();
    if (answer)
      this.account.journal.append(this.#task.request.requestId, {
        kind: 'answer_done',
        askId: answer.askId,
      });
    this.progressed();
  }
}
