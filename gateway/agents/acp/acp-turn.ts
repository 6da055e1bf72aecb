import type { Answer, Question, Responder } from '../agent.ts';
import { ReplyWriter } from './reply-writer.ts';
import type { ToolCalls } from './tool-calls.ts';

/** One turn of a session, whether a prompt or the agent began it. */
export class AcpTurn {
  readonly responder: Responder;
  readonly writer: ReplyWriter;
  /** The agent has answered the prompt, and only its last words may still arrive. */
  answered = false;
  /** The user, or a limit, ended the task before the agent had finished. */
  stopped = false;
  failed = false;
  /** The user's last answer was a denial. */
  denied = false;
  /** What to tell the user if the agent cancels the turn. */
  cancelledBecause = 'The agent cancelled this task';
  #openAsks = 0;

  constructor(responder: Responder, calls: ToolCalls) {
    this.responder = responder;
    this.writer = new ReplyWriter(responder, calls);
  }

  get hasOpenAsk(): boolean {
    return this.#openAsks > 0;
  }

  /** Whether the agent has a reason to be silent. */
  get isWaiting(): boolean {
    return this.hasOpenAsk || this.writer.openToolIds.length > 0;
  }

  async ask(question: Question, withdrawn: AbortSignal): Promise<Answer | undefined> {
    this.#openAsks++;
    try {
      const answer = await this.responder.ask(question, withdrawn);
      const chosen = answer && 'optionId' in answer ? answer.optionId : undefined;
      this.denied = question.options.some(({ id, kind }) => id === chosen && kind === 'deny');
      return answer;
    } finally {
      this.#openAsks--;
    }
  }
}
