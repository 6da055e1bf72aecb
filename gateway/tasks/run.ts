import { randomUUID } from 'node:crypto';
import type { AgentEvent, AgentResult, Answer, Question } from '../agents/agent.ts';
import { HttpError } from '../errors.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import { errorEnding, type Ending, type Task } from '../store/tasks.ts';
import type { EventLog } from './event-log.ts';
import { shortenAsk } from './shorten-ask.ts';
import { shortenTool } from './shorten-tool.ts';

/** How long a reply that is finishing may go on after a Stop. */
const TRAILING_MS = 1000;

interface OpenAsk {
  readonly question: Question;
  readonly settle: (answer: Answer | undefined) => void;
}

/** One execution of a task. It logs what the agent says, holds its open asks, and ends once. */
export class Run {
  readonly task: Task;
  readonly #eventLog: EventLog;
  readonly #abort = new AbortController();
  readonly #asks = new Map<string, OpenAsk>();
  #reply = '';
  #outputChars = 0;
  #finishing?: { readonly result: AgentResult };

  constructor(task: Task, eventLog: EventLog) {
    this.task = task;
    this.#eventLog = eventLog;
  }

  /** Aborted once the task has ended, for any reason. */
  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  get waiting(): boolean {
    return this.#asks.size > 0;
  }

  emit(event: AgentEvent): void {
    if (this.signal.aborted || ('text' in event && !event.text)) return;
    const kept = event.type === 'tool' ? shortenTool(event) : event;
    this.#outputChars += 'text' in kept ? kept.text.length : JSON.stringify(kept).length;
    if (kept.type === 'delta') this.#reply += kept.text;
    const { replyChars, taskOutputChars } = GATEWAY_LIMITS;
    if (this.#reply.length > replyChars) {
      this.#reply = this.#reply.slice(0, replyChars).toWellFormed();
      this.fail('agent_failed', `The reply passed the limit of ${replyChars} characters`);
    } else if (this.#outputChars > taskOutputChars) {
      this.fail('agent_failed', `The output passed the limit of ${taskOutputChars} characters`);
    } else {
      this.#eventLog.append(this.task, kept);
    }
  }

  ask(question: Question): Promise<Answer | undefined> {
    if (this.signal.aborted) return Promise.resolve(undefined);
    const id = randomUUID();
    this.#eventLog.append(this.task, { type: 'ask', ask_id: id, ...shortenAsk(question) });
    return new Promise((settle) => this.#asks.set(id, { question, settle }));
  }

  /** The question of an ask that is still open. */
  questionOf(askId: string): Question | undefined {
    return this.#asks.get(askId)?.question;
  }

  /** Takes the first answer to an ask, and ignores later ones. Refuses one that is not on offer. */
  answer(askId: string, answer: Answer | undefined): void {
    const ask = this.#asks.get(askId);
    if (!ask) return;
    const option_id = answer && 'optionId' in answer ? answer.optionId : undefined;
    const text = answer && 'text' in answer ? answer.text : undefined;
    const { options, free_text } = ask.question;
    const offered = text === undefined ? options.some(({ id }) => id === option_id) : free_text;
    if (!offered) throw new HttpError(400, 'bad_answer', 'The ask does not offer that answer');
    this.#eventLog.commit((write) =>
      write(this.task, { type: 'ask_done', ask_id: askId, option_id, text }),
    );
    this.#asks.delete(askId);
    ask.settle(answer);
  }

  /** Notes that the agent has finished, so that a later Stop or shutdown completes the task. */
  markFinishing(result: AgentResult): void {
    this.#finishing = { result };
  }

  complete(result: AgentResult): void {
    this.#end({ type: 'end', text: this.#reply, usage: result?.usage, cut_off: result?.cutOff });
  }

  fail(code: string, error: string): void {
    if (this.#finishing && code !== 'agent_failed') {
      const { result } = this.#finishing;
      if (code === 'cancelled') setTimeout(() => this.complete(result), TRAILING_MS).unref();
      else this.complete(result);
      return;
    }
    this.#end(errorEnding(this.task, code, error, this.#reply));
  }

  #end(ending: Ending): void {
    if (this.signal.aborted) return;
    for (const [id, { settle }] of this.#asks) {
      this.#eventLog.append(this.task, { type: 'ask_done', ask_id: id, withdrawn: true });
      settle(undefined);
    }
    this.#asks.clear();
    this.#eventLog.append(this.task, ending);
    this.#abort.abort();
  }
}
