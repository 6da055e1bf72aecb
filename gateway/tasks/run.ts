import { randomUUID } from 'node:crypto';
import type { ChangeSummary } from '../../src/protocol/change-summary.ts';
import type { Agent, AgentResult, Answer, Question } from '../agents/agent.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import { errorEnding, type Ending, type GatewayEvent, type Task } from '../store/tasks.ts';
import { checkAnswer } from './answers.ts';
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
  /** The agent that it began with, which a reload of the configuration does not replace. */
  readonly agent: Agent;
  /** Whether a tool has reported a diff. */
  madeEdits = false;
  /** What the agent is told after the user's own words. */
  addendum = '';
  /** Asked, as the task ends, for what is known of its changes. */
  summarize?: () => ChangeSummary | undefined;
  readonly #eventLog: EventLog;
  readonly #abort = new AbortController();
  readonly #asks = new Map<string, OpenAsk>();
  readonly #tools = new ToolThrottle((tool) => this.#log(shortenTool(tool)));
  readonly #meter = new OutputMeter();
  /** Undefined until the task has started. */
  #reply?: string;
  #finishing?: { readonly result: AgentResult; readonly trailingMs: number };

  constructor(task: Task, agent: Agent, eventLog: EventLog) {
    this.task = task;
    this.agent = agent;
    this.#eventLog = eventLog;
  }

  /** Aborted once the task has ended, for any reason. */
  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  get waiting(): boolean {
    return this.#asks.size > 0;
  }

  /** Whether the task has started and has not ended. */
  get running(): boolean {
    return this.#reply !== undefined && !this.signal.aborted;
  }

  /** Notes that the task's `typing` event has been committed. */
  markStarted(): void {
    this.#reply = '';
  }

  /** Notes that the agent has finished, so that a later Stop or shutdown completes the task. */
  markFinishing(result: AgentResult, trailingMs = TRAILING_MS): void {
    this.#finishing = { result, trailingMs };
  }

  /** Commits all that the agent has said. */
  flush(): void {
    this.#tools.flush();
    this.#eventLog.flush();
  }

  emit(event: GatewayEvent): void {
    if (!this.running) return;
    this.madeEdits ||= event.type === 'tool' && !!event.diff?.length;
    if (event.type === 'tool') return this.#tools.push(event);
    if (event.type !== 'steer' && 'text' in event && !event.text) return;
    const reply = (this.#reply += event.type === 'delta' ? event.text : '');
    const { replyChars } = GATEWAY_LIMITS;
    if (reply.length <= replyChars) return this.#log(event);
    this.#reply = reply.slice(0, replyChars).toWellFormed();
    this.fail('agent_failed', `The reply passed the limit of ${replyChars} characters`);
  }

  ask(question: Question, withdrawn?: AbortSignal): Promise<Answer | undefined> {
    this.#tools.flush();
    const { openAsks } = GATEWAY_LIMITS;
    if (this.#asks.size >= openAsks) {
      this.fail('agent_failed', `The agent asked more than ${openAsks} questions at once`);
    }
    if (!this.running || withdrawn?.aborted) return Promise.resolve(undefined);
    const id = randomUUID();
    const ask = { type: 'ask', ask_id: id, ...shortenAsk(question) } as const;
    const { promise, resolve: settle } = Promise.withResolvers<Answer | undefined>();
    this.#asks.set(id, { question, settle });
    this.#eventLog.append(this.task, ask, ask.detail?.length);
    const withdraw = (): void => this.#withdraw(id);
    withdrawn?.addEventListener('abort', withdraw);
    return promise.finally(() => withdrawn?.removeEventListener('abort', withdraw));
  }

  /** The question of an ask that is still open. */
  questionOf(askId: string): Question | undefined {
    return this.#asks.get(askId)?.question;
  }

  /** Takes the first answer to an ask, and ignores later ones. Refuses one that is not on offer. */
  answer(askId: string, answer: Answer | undefined): void {
    const ask = this.#asks.get(askId);
    if (!ask) return;
    const done = { type: 'ask_done', ask_id: askId, ...checkAnswer(ask.question, answer) } as const;
    this.#eventLog.commit((write) => write(this.task, done));
    this.#asks.delete(askId);
    ask.settle(answer);
  }

  complete(result: AgentResult): void {
    this.end({ type: 'end', text: this.#reply, usage: result?.usage, cut_off: result?.cutOff });
  }

  fail(code: string, error: string): void {
    if (this.#finishing && code !== 'agent_failed') {
      const { result, trailingMs } = this.#finishing;
      if (code === 'cancelled') setTimeout(() => this.complete(result), trailingMs).unref();
      else this.complete(result);
      return;
    }
    this.end(errorEnding(this.task, code, error, this.#reply));
  }

  /** Ends the task as stopped at once, even if it was finishing. */
  abandon(): void {
    this.end(stopped(this.task, this.#reply));
  }

  /** Ends the run. With no `ending`, its task stays unfinished and can be run again. */
  end(ending?: Ending): void {
    this.#tools.flush();
    if (this.signal.aborted) return;
    for (const id of this.#asks.keys()) this.#withdraw(id);
    const summary = ending && this.summarize?.();
    if (summary) this.#eventLog.append(this.task, { type: 'changes', summary });
    if (ending) this.#eventLog.append(this.task, ending);
    this.#abort.abort();
  }

  #withdraw(askId: string): void {
    const ask = this.#asks.get(askId);
    if (!ask) return;
    this.#asks.delete(askId);
    this.#eventLog.append(this.task, { type: 'ask_done', ask_id: askId, withdrawn: true });
    ask.settle(undefined);
  }

  #log(event: GatewayEvent): void {
    if (this.signal.aborted) return;
    const chars = this.#meter.add(event);
    const { taskOutputChars } = GATEWAY_LIMITS;
    if (this.#meter.total <= taskOutputChars) this.#eventLog.append(this.task, event, chars);
    else this.fail('agent_failed', `The output passed the limit of ${taskOutputChars} characters`);
  }
}
