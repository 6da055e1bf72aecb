import { randomUUID } from 'node:crypto';
import type { AgentEvent, AgentResult, Answer, Question } from '../agents/agent.ts';
import { HttpError } from '../errors.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import { errorEnding, type Ending, type GatewayEvent, type Task } from '../store/tasks.ts';
import type { EventLog } from './event-log.ts';
import { OutputMeter } from './output-meter.ts';
import { shortenAsk } from './shorten-ask.ts';
import { shortenTool } from './shorten-tool.ts';
import { ToolThrottle } from './tool-throttle.ts';

/** How long a reply that is finishing may go on after a Stop. */
const TRAILING_MS = 1000;

export const STOPPED = 'The task was stopped';

/** The ending of a stopped task. It has a `text` if the task had started. */
export const stopped = (task: Task, text?: string): Ending =>
  errorEnding(task, 'cancelled', STOPPED, text);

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
  readonly #tools = new ToolThrottle((tool) => this.#log(shortenTool(tool)));
  readonly #meter = new OutputMeter();
  #reply = '';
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
    if (event.type === 'tool') return this.#tools.push(event);
    if (event.type === 'delta') this.#reply += event.text;
    const { replyChars } = GATEWAY_LIMITS;
    if (this.#reply.length <= replyChars) return this.#log(event);
    this.#reply = this.#reply.slice(0, replyChars).toWellFormed();
    this.fail('agent_failed', `The reply passed the limit of ${replyChars} characters`);
  }

  ask(question: Question): Promise<Answer | undefined> {
    this.#tools.flush();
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

  /** Ends the task as stopped at once, even if it was finishing. */
  abandon(): void {
    this.#end(stopped(this.task, this.#reply));
  }

  #log(event: GatewayEvent): void {
    if (this.signal.aborted) return;
    const chars = this.#meter.add(event);
    const { taskOutputChars } = GATEWAY_LIMITS;
    if (this.#meter.total <= taskOutputChars) this.#eventLog.append(this.task, event, chars);
    else this.fail('agent_failed', `The output passed the limit of ${taskOutputChars} characters`);
  }

  #end(ending: Ending): void {
    this.#tools.flush();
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
