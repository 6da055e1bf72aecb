import type * as acp from '@agentclientprotocol/sdk';
import type { AgentEvent, AgentResult, AgentTask, OpenTurn, Responder } from '../agent.ts';
import type { AcpProcess } from './acp-process.ts';
import { AcpTurn } from './acp-turn.ts';
import { FLOOD } from './errors.ts';
import type { ToolCalls } from './tool-calls.ts';
import type { Output } from './updates.ts';

/** How soon to try again when the conversation is held by a task that is starting or ending. */
const RETRY_MS = 100;
const MAX_HELD_NOTICES = 10;
const MAX_WAITING = 100_000;

/** What turns need from their session. */
export interface TurnHost {
  readonly process: AcpProcess;
  readonly calls: ToolCalls;
  beginTurn(): OpenTurn | undefined;
  cancel(): void;
  /** Watches a turn for a hang, until the returned function is called. */
  watch(turn: AcpTurn): () => void;
  /** The agent takes no more messages in this turn. */
  onAnswered(): void;
  onEnded(turn: AcpTurn): void;
}

/** Gives all that a session says to a turn: the prompt's, or else one that the agent begins. */
export class Turns {
  /** The running turn's responder, or else the last one's. */
  lastResponder?: Responder;
  readonly #host: TurnHost;
  #current?: AcpTurn;
  /** What arrived while no turn could be begun for it. */
  readonly #waiting: ((turn: AcpTurn) => void)[] = [];
  /** A notice is not worth a turn of its own, so it waits for the next. */
  #heldNotices: AgentEvent[] = [];
  #retry?: NodeJS.Timeout;
  /** The agent's own marker says that it is at work. */
  #working = false;
  /** Cuts short the current wait for silence. */
  #stopWaiting = new AbortController();

  constructor(host: TurnHost) {
    this.#host = host;
  }

  get current(): AcpTurn | undefined {
    return this.#current;
  }

  get isBusy(): boolean {
    return this.#current !== undefined || this.#waiting.length > 0;
  }

  get isWorking(): boolean {
    return this.#working;
  }

  /** Takes the agent's marker of the start or the end of its work. */
  setWorking(working: boolean): void {
    const changed = working !== this.#working;
    this.#working = working;
    // After an answer, new work is a turn of the agent's own. Before one, the end is the end of it.
    if (changed && working === this.#current?.answered) this.#stopWaiting.abort();
  }

  write(output: Output): void {
    const isQueued = this.#waiting.length > 0;
    const writer = isQueued ? undefined : this.#current?.writer;
    if (output.type === 'tool') {
      const { toolCallId, title, status, content } = output.call;
      const isAside = !title && !status && !content?.length;
      // A command of an earlier reply may go on printing, which is shown only when it ends.
      if (isAside && !isQueued && !writer?.shows(toolCallId))
        return void this.#host.calls.update(output.call);
    } else if (!writer) {
      const { event } = output;
      if (event.type === 'notice') {
        this.#heldNotices = [...this.#heldNotices, event].slice(-MAX_HELD_NOTICES);
        return;
      }
      if (!isQueued && 'text' in event && !event.text.trim()) return;
    }
    if (writer) writer.write(output);
    else this.#enqueue((turn) => turn.writer.write(output));
  }

  /** The turn in which to ask the user, once there is one. */
  forAsk(): Promise<AcpTurn> {
    const turn = this.#current;
    if (turn && (!turn.answered || turn.stopped)) return Promise.resolve(turn);
    // A reply that is only waiting for its last words would end before the user could answer.
    if (turn) this.#stopWaiting.abort();
    return new Promise((resolve) => this.#enqueue(resolve));
  }

  /** Runs a task's turn. `send` sends its prompt. */
  async prompt(task: AgentTask, send: () => Promise<acp.PromptResponse>): Promise<AgentResult> {
    const { process } = this.#host;
    const { turn, end } = this.#begin(task);
    try {
      const result = resultOf(await send(), turn);
      turn.writer.flush();
      task.markFinishing(result);
      return result;
    } catch (error) {
      turn.failed = true;
      throw error;
    } finally {
      turn.answered = true;
      this.#host.onAnswered();
      // Some agents keep sending text after they have answered the prompt.
      if (this.#waiting.length === 0)
        await this.#silence(process.waits.quietMs, process.waits.trailingMs);
      end();
    }
  }

  #enqueue(action: (turn: AcpTurn) => void): void {
    if (this.#waiting.push(action) > MAX_WAITING) this.#host.process.kill(FLOOD);
    if (!this.#retry) this.#beginOwn();
  }

  #beginOwn(): void {
    this.#retry = undefined;
    if (this.#waiting.length === 0 || !this.#host.process.alive) return;
    const open = this.#current ? undefined : this.#host.beginTurn();
    if (open) void this.#runOwn(open);
    else this.#retry = setTimeout(() => this.#beginOwn(), RETRY_MS).unref();
  }

  /** Follows a turn that the agent began, until its marker or a silence ends it. */
  async #runOwn(open: OpenTurn): Promise<void> {
    const { process } = this.#host;
    const { turn, end } = this.#begin(open);
    for (let over = false; !over && process.alive;) {
      const marked = await this.#silence(process.waits.ownQuietMs, Infinity);
      over = turn.stopped || (marked ? !turn.hasOpenAsk : !this.#working && !turn.isWaiting);
    }
    const failure = process.alive ? undefined : await process.explain(process.ended.reason);
    this.#working = false;
    this.#host.onAnswered();
    end();
    if (failure) open.fail(failure);
    else open.end();
  }

  /** Waits for silence. Resolves with true if the wait was cut short. */
  async #silence(quietMs: number, maxMs: number): Promise<boolean> {
    const { signal } = (this.#stopWaiting = new AbortController());
    await this.#host.process.waitForSilence(quietMs, maxMs, signal);
    return signal.aborted;
  }

  #begin(responder: Responder): { turn: AcpTurn; end: () => void } {
    const { process, calls } = this.#host;
    const turn = new AcpTurn(responder, calls);
    this.#current = turn;
    this.lastResponder = responder;
    let grace: NodeJS.Timeout | undefined;
    const stop = (): void => {
      turn.stopped = true;
      this.#host.cancel();
      grace = setTimeout(
        () => process.kill('The agent ignored a Stop'),
        process.waits.cancelMs,
      ).unref();
    };
    responder.signal.addEventListener('abort', stop);
    const unwatch = this.#host.watch(turn);
    for (const notice of this.#heldNotices.splice(0)) responder.emit(notice);
    for (const action of this.#waiting.splice(0)) action(turn);
    const end = (): void => {
      responder.signal.removeEventListener('abort', stop);
      clearTimeout(grace);
      unwatch();
      turn.writer.flush();
      if (turn.stopped || turn.failed) for (const id of turn.writer.openToolIds) calls.abandon(id);
      this.#current = undefined;
      this.#host.onEnded(turn);
    };
    return { turn, end };
  }
}

function resultOf({ stopReason }: acp.PromptResponse, turn: AcpTurn): AgentResult {
  if (stopReason === 'refusal') throw new Error('The agent refused this task');
  // Codex ends its turn in this way when the user denies something, which is no failure.
  if (stopReason === 'cancelled' && !turn.denied) throw new Error(turn.cancelledBecause);
  const cut = stopReason === 'max_tokens' || stopReason === 'max_turn_requests';
  return cut ? { cutOff: stopReason } : {};
}
