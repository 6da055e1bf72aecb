import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';
import { messageOf } from '../../errors.ts';
import { VERSION } from '../../version.ts';
import { ProcessGroup } from '../process-group.ts';
import type { AcpProgram } from './acp-program.ts';
import { causeOf, installSentence, loginSentence, needsLogin } from './errors.ts';
import { OutputError, stdioStream } from './stdio-stream.ts';
import { within, type AcpWaits } from './waits.ts';

/** `fs` and `terminal` are left out, because an agent on this machine has its own. */
const CAPABILITIES: acp.ClientCapabilities = {
  elicitation: { form: {} },
  session: { notices: {} },
  subagents: {},
  _meta: { terminal_output_delta: true },
};

/** How to start an agent. */
export interface Launch {
  readonly program: AcpProgram;
  /** Where the command runs, whatever folder its session then works in. */
  readonly cwd: string;
  readonly waits: AcpWaits;
}

/** One running ACP agent. It knows how to wait for it, and how to word its failures. */
export class AcpProcess {
  readonly waits: AcpWaits;
  /** What the agent said of itself, once `start` has resolved. */
  hello?: acp.InitializeResponse;
  readonly #program: AcpProgram;
  readonly #group: ProcessGroup;
  readonly #connection: acp.ClientConnection;
  #heardAt = 0;
  #endedBecause?: string;

  /** `client` handles all that the agent sends. */
  constructor({ program, cwd, waits }: Launch, client: acp.ClientApp) {
    this.waits = waits;
    this.#program = program;
    this.#group = new ProcessGroup(program.command, cwd);
    this.#connection = client.connect(stdioStream(this.#group.stdin, this.#group.stdout));
    this.ended.addEventListener('abort', () => this.#group.end());
  }

  get ended(): AbortSignal {
    return this.#connection.signal;
  }

  get alive(): boolean {
    return !this.ended.aborted;
  }

  get agent(): acp.ClientContext {
    return this.#connection.agent;
  }

  get capabilities(): acp.AgentCapabilities {
    return this.hello?.agentCapabilities ?? {};
  }

  get loginSentence(): string {
    const hints = this.hello?.authMethods?.map((way) => way.description ?? way.name) ?? [];
    return loginSentence(this.#program, hints.join('; '));
  }

  /** How long it is since the agent last sent an update. */
  get silentMs(): number {
    return performance.now() - this.#heardAt;
  }

  noteUpdate(): void {
    this.#heardAt = performance.now();
  }

  /** Performs the handshake. */
  async start(): Promise<acp.InitializeResponse> {
    const starting = this.agent.request('initialize', {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientCapabilities: CAPABILITIES,
      clientInfo: { name: 'holdfast', version: VERSION },
    });
    const hello = await this.withTimeout(starting, 'start', this.waits.startMs);
    if (hello.protocolVersion !== acp.PROTOCOL_VERSION) {
      throw new Error(`The agent speaks ACP ${hello.protocolVersion}, not ${acp.PROTOCOL_VERSION}`);
    }
    return (this.hello = hello);
  }

  /** Waits for an answer, and ends the process if it is late. `what` names it in the error. */
  withTimeout<T>(answer: Promise<T>, what: string, ms = this.waits.answerMs): Promise<T> {
    const timer = setTimeout(
      () => this.kill(`The agent did not ${what} within ${ms / 1000} s`),
      ms,
    );
    return answer.finally(() => clearTimeout(timer));
  }

  /** Resolves once there has been no update for `quietMs`, or after `maxMs` at the latest. */
  async waitForSilence(quietMs: number, maxMs: number, enough?: AbortSignal): Promise<void> {
    const began = performance.now();
    const signal = enough ? AbortSignal.any([this.ended, enough]) : this.ended;
    while (!signal.aborted) {
      const quietAt = Math.max(began, this.#heardAt) + quietMs;
      const left = Math.min(quietAt, began + maxMs) - performance.now();
      if (left <= 0) return;
      await sleep(left, undefined, { signal }).catch(() => undefined);
      // Node runs timers before input, so let it read any updates that arrived while it was busy.
      await setImmediate();
    }
  }

  cancel(sessionId: string): void {
    this.agent.notify('session/cancel', { sessionId }).catch(() => this.kill());
  }

  /** Ends the process and all that it started. Its running tasks fail with the message `because`. */
  kill(because = 'The gateway ended the agent'): void {
    if (this.alive) this.#endedBecause = because;
    this.#connection.close();
  }

  /** Lets the agent close its session, and resolves once the process has exited. */
  async close(sessionId: string | undefined, sparesStrays: boolean): Promise<void> {
    if (this.alive) {
      if (sparesStrays) this.#group.spareStrays();
      if (sessionId !== undefined && this.capabilities.sessionCapabilities?.close) {
        const closing = this.agent.request('session/close', { sessionId }).catch(() => undefined);
        await within(this.waits.closeMs, closing);
      }
      this.kill("The agent's session was closed");
    }
    await this.#group.failure;
  }

  /** Rewords a failure for the user. */
  async explain(error: unknown): Promise<string> {
    if (needsLogin(error)) return this.loginSentence;
    if (error instanceof acp.RequestError) {
      const cause = causeOf(error);
      return cause ? `The agent failed: ${cause}` : 'The agent failed, and gave no reason';
    }
    if (this.alive) return messageOf(error);
    if (this.ended.reason instanceof OutputError) return this.ended.reason.message;
    if (this.#endedBecause) return this.#endedBecause;
    const failure = (await this.#group.failure) ?? 'The agent exited';
    const missing = !this.hello && this.#group.wasNotFound;
    return (missing && installSentence(this.#program)) || failure;
  }
}
