import { Readable, Writable } from 'node:stream';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';
import { messageOf } from '../../errors.ts';
import { VERSION } from '../../version.ts';
import { ProcessGroup } from '../process-group.ts';
import type { AcpTurn } from './acp-turn.ts';
import { causeOf, needsLogin } from './errors.ts';

/** How long the gateway waits for an agent. */
export const ACP_WAITS = {
  /** The wait for its answer to the handshake. */
  startMs: 60_000,
  /** The wait for a new session, or for a page of its sessions. */
  answerMs: 45_000,
  /** The wait for any sign of progress while it loads a session. */
  loadMs: 10_000,
  /** The wait for it to honour a cancel, before its process is ended. */
  cancelMs: 15_000,
  /** After it has answered, this much silence means that no more updates will follow. */
  quietMs: 700,
  /** The longest wait for that silence. */
  trailingMs: 10_000,
};
export type AcpWaits = typeof ACP_WAITS;

/** One running ACP agent, with the sessions that it has open. */
export class AcpProcess {
  readonly waits: AcpWaits;
  /** Each session's running turn. An update with no turn is replayed history, and is dropped. */
  readonly turns = new Map<string, AcpTurn>();
  readonly openSessions = new Set<string>();
  readonly #group: ProcessGroup;
  readonly #connection: acp.ClientConnection;
  /** When each session's last update came. */
  readonly #heardAt = new Map<string, number>();
  #handshake?: Promise<acp.InitializeResponse>;
  #loginHint = '';
  #closedBecause?: string;
  #retired = false;
  #workInProgress = 0;

  constructor(command: string, cwd: string, waits: AcpWaits) {
    this.waits = waits;
    this.#group = new ProcessGroup(command, cwd);
    const input = Readable.toWeb(this.#group.stdout) as ReadableStream<Uint8Array>;
    this.#connection = acp
      .client()
      .onNotification('session/update', ({ params }) => {
        this.#heardAt.set(params.sessionId, performance.now());
        this.turns.get(params.sessionId)?.update(params.update);
      })
      .onRequest('session/request_permission', async ({ params }) => {
        const outcome = await this.turns.get(params.sessionId)?.askPermission(params);
        return { outcome: outcome ?? { outcome: 'cancelled' } };
      })
      .connect(acp.ndJsonStream(Writable.toWeb(this.#group.stdin), input));
    this.#connection.signal.addEventListener('abort', () => this.#group.end());
  }

  get alive(): boolean {
    return !this.#connection.signal.aborted;
  }

  get takesWork(): boolean {
    return this.alive && !this.#retired;
  }

  get agent(): acp.ClientContext {
    return this.#connection.agent;
  }

  /** What the agent can do. The first call performs the handshake. */
  async capabilities(): Promise<acp.AgentCapabilities> {
    return (await (this.#handshake ??= this.#initialize())).agentCapabilities ?? {};
  }

  /** Keeps the process alive during `work`, and rewords any failure for the user. */
  async use<T>(work: () => Promise<T>): Promise<T> {
    this.#workInProgress++;
    let failed = false;
    try {
      return await work().catch(async (error: unknown) => {
        failed = true;
        throw new Error(await this.#explain(error));
      });
    } finally {
      // If no session would be lost, restart after a failure: the user may log in meanwhile.
      const shouldEnd = this.#retired || (failed && this.openSessions.size === 0);
      if (--this.#workInProgress === 0 && shouldEnd) this.close();
    }
  }

  /** Stops taking new work. The process ends once its current work is done. */
  retire(): void {
    this.#retired = true;
  }

  /** Waits for an answer, and retires the process if it is late. `what` names it in the error. */
  async withTimeout<T>(answer: Promise<T>, what: string, ms = this.waits.answerMs): Promise<T> {
    const late = Promise.withResolvers<never>();
    const timer = setTimeout(() => {
      this.retire();
      late.reject(new Error(`The agent did not ${what} within ${ms / 1000} s`));
    }, ms);
    return Promise.race([answer, late.promise]).finally(() => clearTimeout(timer));
  }

  /** Resolves once a session has had no update for `quietMs`, or after `maxMs` at the latest. */
  async waitForSilence(
    sessionId: string,
    quietMs = this.waits.quietMs,
    maxMs = this.waits.trailingMs,
  ): Promise<void> {
    const began = performance.now();
    const { signal } = this.#connection;
    while (this.alive) {
      const heardAt = Math.max(began, this.#heardAt.get(sessionId) ?? 0);
      const left = Math.min(heardAt + quietMs, began + maxMs) - performance.now();
      if (left <= 0) return;
      await sleep(left, undefined, { signal }).catch(() => undefined);
      // Node runs timers before input, so let it read any updates that arrived while it was busy.
      await setImmediate();
    }
  }

  cancel(sessionId: string): void {
    this.agent.notify('session/cancel', { sessionId }).catch(() => this.close());
  }

  /** Ends the process. Its running tasks fail with the message `because`. */
  close(because?: string): void {
    if (this.alive) this.#closedBecause = because;
    this.#connection.close();
  }

  async #explain(error: unknown): Promise<string> {
    if (needsLogin(error))
      return `The agent needs a login on the gateway's machine. ${this.#loginHint}`.trim();
    if (error instanceof acp.RequestError) {
      const cause = causeOf(error);
      return cause ? `The agent failed: ${cause}` : 'The agent failed, and gave no reason';
    }
    if (this.alive) return messageOf(error);
    if (error instanceof acp.MessageTooLargeError)
      return 'The agent sent a message that is larger than 32 MB';
    return this.#closedBecause ?? (await this.#group.failure) ?? 'The agent exited';
  }

  async #initialize(): Promise<acp.InitializeResponse> {
    const starting = this.agent.request('initialize', {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientCapabilities: {},
      clientInfo: { name: 'holdfast', version: VERSION },
    });
    const hello = await this.withTimeout(starting, 'start', this.waits.startMs);
    if (hello.protocolVersion !== acp.PROTOCOL_VERSION) {
      throw new Error(`The agent speaks ACP ${hello.protocolVersion}, not ${acp.PROTOCOL_VERSION}`);
    }
    this.#loginHint = hello.authMethods?.map((way) => way.description ?? way.name).join('; ') ?? '';
    return hello;
  }
}
