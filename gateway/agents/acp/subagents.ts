import type * as acp from '@agentclientprotocol/sdk';
import type { OpenTurn, Responder } from '../agent.ts';
import { ReplyWriter } from './reply-writer.ts';
import type { ToolCalls } from './tool-calls.ts';
import type { Output, Update } from './updates.ts';

const FAILURES: Record<string, string> = {
  cancelled: 'The sub-agent was stopped',
  refusal: 'The sub-agent refused this task',
  error: 'The sub-agent failed',
};

interface Subagent {
  readonly id: string;
  readonly parentId: string;
  title: string;
  task: string;
  stoppable: boolean;
  /** `unstated` means that it has never said whether it works, so it ends with its parent's turn. */
  state: 'unstated' | 'working' | 'idle';
  shown?: { readonly turn: OpenTurn; readonly writer: ReplyWriter };
  /** Its latest turn, under which its own sub-agents are shown. */
  responder?: Responder;
}

/** What sub-agents need from their session. */
export interface SubagentHost {
  readonly calls: ToolCalls;
  /** The session's running turn, or else its last. */
  responder(): Responder | undefined;
  /** The user has stopped a sub-agent. `alone` says whether ACP can cancel it by its id. */
  stop(id: string, alone: boolean): void;
}

/** The sub-agents that an agent runs itself, each shown as a task in a child conversation. */
export class Subagents {
  readonly #host: SubagentHost;
  readonly #all = new Map<string, Subagent>();

  constructor(host: SubagentHost) {
    this.#host = host;
  }

  get anyWorking(): boolean {
    return [...this.#all.values()].some(({ state }) => state !== 'idle');
  }

  has(id: string): boolean {
    return this.#all.has(id);
  }

  isWorking(id: string): boolean {
    return this.#all.get(id)?.state === 'working';
  }

  /** Takes what a session says about one of its sub-agents. */
  describe(parentId: string, update: acp.SubagentUpdate): void {
    const { sessionId: id, title, capabilities, state } = update;
    const subagent = this.#all.get(id) ?? {
      id,
      parentId,
      title: 'Sub-agent',
      task: '',
      stoppable: false,
      state: 'unstated',
    };
    this.#all.set(id, subagent);
    if (title) subagent.title = title;
    if (capabilities !== undefined) subagent.stoppable = Boolean(capabilities?.cancel);
    if (state?.state === 'idle') this.#end(subagent, FAILURES[String(state.stopReason)]);
    else if (state?.state === 'running' || state?.state === 'requires_action')
      subagent.state = 'working';
  }

  /** Takes an update of a sub-agent's own session. Its settings and usage are not the user's. */
  receive(id: string, update: Update): void {
    const subagent = this.#all.get(id);
    if (!subagent) return;
    if (update.type === 'subagent') return this.describe(id, update.subagent);
    if (update.type === 'event' || update.type === 'tool') return this.#write(subagent, update);
    if (subagent.shown || (update.type !== 'message' && update.type !== 'user')) return;
    const whole = update.type === 'message' && update.whole;
    subagent.task = whole ? update.text : subagent.task + update.text;
    if (whole && subagent.state !== 'idle') this.#show(subagent);
  }

  /** Ends those that cannot outlive the turn. */
  endWithTurn(stopped: boolean): void {
    for (const subagent of this.#all.values()) {
      if (subagent.state === 'unstated')
        this.#end(subagent, stopped ? FAILURES['cancelled'] : undefined);
    }
  }

  failAll(message: string): void {
    for (const subagent of this.#all.values()) this.#end(subagent, message);
  }

  #write(subagent: Subagent, output: Output): void {
    if (subagent.state !== 'idle') this.#show(subagent);
    if (subagent.shown) subagent.shown.writer.write(output);
    // A request for permission may still name the call.
    else if (output.type === 'tool') this.#host.calls.update(output.call);
  }

  #show(subagent: Subagent): void {
    if (subagent.shown) return;
    const above = this.#all.get(subagent.parentId);
    if (above && above.state !== 'idle') this.#show(above);
    const parent = above ? above.responder : this.#host.responder();
    const turn = parent?.beginSubagent(subagent.title, subagent.task);
    if (!turn) return;
    subagent.responder = turn;
    subagent.shown = { turn, writer: new ReplyWriter(turn, this.#host.calls) };
    turn.signal.addEventListener('abort', () => {
      if (subagent.shown?.turn !== turn) return;
      this.#host.stop(subagent.id, subagent.stoppable);
      this.#end(subagent, FAILURES['cancelled']);
    });
  }

  #end(subagent: Subagent, failure: string | undefined): void {
    const { shown } = subagent;
    subagent.state = 'idle';
    subagent.shown = undefined;
    subagent.task = '';
    if (!shown) return;
    shown.writer.flush();
    for (const id of shown.writer.openToolIds) this.#host.calls.abandon(id);
    if (failure) shown.turn.fail(failure);
    else shown.turn.end();
  }
}
