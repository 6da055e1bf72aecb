import { fieldsOf, idOf } from '../../../../protocol/sse';
import type { Answer } from '../../journal-entry';
import type { AccountContext } from '../http/account-context';
import { RetryingOperation } from '../http/retrying-operation';
import { expectSuccess, AttemptError, failureOf } from '../http/failure';

/** The statuses with which the server says that it will never take an answer. */
const FINAL_REFUSALS = [400, 404, 405, 409, 410, 413, 422];

interface AskingTask {
  readonly request: { readonly requestId: string };
  readonly taskId?: string;
}

/** Delivers a task's answers. Each is kept until the server itself takes or refuses it. */
export class AnswerSender extends RetryingOperation {
  readonly #task: AskingTask;
  readonly #seen = new Set<string>();
  readonly #closedAsks = new Set<string>();
  /** The answer that was tried longest ago comes first, so that none holds up the rest. */
  #waiting: Answer[] = [];
  readonly #tried = new Set<Answer>();

  constructor(account: AccountContext, task: AskingTask) {
    super(account);
    this.#task = task;
  }

  /** Returns false if that ask already has an answer. */
  add(answer: Answer): boolean {
    if (this.#seen.has(answer.askId)) return false;
    this.#seen.add(answer.askId);
    this.#waiting.push(answer);
    return true;
  }

  /** Drops the answer to an ask that the stream has reported closed. */
  askClosed(askId: string): void {
    this.#closedAsks.add(askId);
    this.#done(askId);
  }

  override advance(): void {
    if (this.#waiting.length) super.advance();
  }

  protected step(): void {
    const answer = this.#untried ?? this.#waiting[0];
    const { taskId } = this.#task;
    if (!answer || !taskId) return;
    if (this.#closedAsks.has(answer.askId)) {
      this.#done(answer.askId);
      return this.advance();
    }
    this.attempt(async (signal) => {
      const settled = await this.#post(taskId, answer, signal).catch((error: unknown) => {
        const failure = failureOf(error);
        if (failure.kind !== 'refused') throw error;
        return failure.code !== undefined && FINAL_REFUSALS.includes(failure.status);
      });
      signal.throwIfAborted();
      if (settled) return this.#done(answer.askId);
      if (!this.#waiting.includes(answer)) return;
      this.#tried.add(answer);
      this.#waiting = [...this.#waiting.filter((other) => other !== answer), answer];
      if (!this.#untried) throw new AttemptError({ kind: 'transport' });
    });
  }

  /** The server no longer has the task, so it wants none of its answers. */
  protected rejected(): void {
    for (const { askId } of this.#waiting) this.#done(askId);
  }

  get #untried(): Answer | undefined {
    return this.#waiting.find((answer) => !this.#tried.has(answer));
  }

  /** Whether the success was the server's own: it names the task, or is `{}` with a trace id. */
  async #post(taskId: string, { body }: Answer, signal: AbortSignal): Promise<boolean> {
    const { endpoint, environment } = this.account;
    const path = `tasks/${encodeURIComponent(taskId)}/answers`;
    const { response, text } = await endpoint.call({ method: 'POST', path, body, signal });
    await expectSuccess(response, environment.clock.now());
    const traced = response.headers.has('x-trace-id') && text.trim() === '{}';
    return traced || idOf(fieldsOf(text)['task_id']) === taskId;
  }

  #done(askId: string): void {
    if (!this.#waiting.some((answer) => answer.askId === askId)) return;
    this.#waiting = this.#waiting.filter((answer) => answer.askId !== askId);
    this.account.journal.append(this.#task.request.requestId, { kind: 'answer_done', askId });
    this.resetBackOff();
  }
}
