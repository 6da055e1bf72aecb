import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { VERSION } from '../version.ts';
import type { AcpTurn } from './acp-turn.ts';
import { ProcessGroup } from './process-group.ts';

const START_MS = 60_000;
const AUTH_REQUIRED = -32000;

/** One running ACP agent, with the sessions that it has open. */
export class AcpProcess {
  /** By session. An update for any other session is replayed history, and is dropped. */
  readonly turns = new Map<string, AcpTurn>();
  readonly #group: ProcessGroup;
  readonly #connection: acp.ClientConnection;
  readonly #open = new Set<string>();
  #hello?: Promise<acp.InitializeResponse>;
  #loginHint = '';

  constructor(command: string, cwd: string) {
    this.#group = new ProcessGroup(command, cwd);
    const input = Readable.toWeb(this.#group.stdout) as ReadableStream<Uint8Array>;
    this.#connection = acp
      .client()
      .onNotification('session/update', ({ params }) => {
        this.turns.get(params.sessionId)?.update(params.update);
      })
      .onRequest('session/request_permission', async ({ params }) => ({
        outcome: (await this.turns.get(params.sessionId)?.permit(params)) ?? {
          outcome: 'cancelled',
        },
      }))
      .connect(acp.ndJsonStream(Writable.toWeb(this.#group.stdin), input));
    this.#connection.signal.addEventListener('abort', () => this.#group.end());
  }

  get alive(): boolean {
    return !this.#connection.signal.aborted;
  }

  get hasSessions(): boolean {
    return this.#open.size > 0;
  }

  get agent(): acp.ClientContext {
    return this.#connection.agent;
  }

  /** What the agent can do. The first call shakes hands. */
  async capabilities(): Promise<acp.AgentCapabilities> {
    return (await (this.#hello ??= this.#initialize())).agentCapabilities ?? {};
  }

  /** Opens the session if the agent can load sessions, and otherwise a new one. */
  async openSession(cwd: string, sessionId?: string): Promise<string> {
    if (sessionId && this.#open.has(sessionId)) return sessionId;
    const params: acp.NewSessionRequest = { cwd, mcpServers: [] };
    const loadable = (await this.capabilities()).loadSession ? sessionId : undefined;
    if (loadable) await this.agent.request('session/load', { ...params, sessionId: loadable });
    const id = loadable ?? (await this.agent.request('session/new', params)).sessionId;
    this.#open.add(id);
    return id;
  }

  /** Puts a failed call in words that the user can act on. */
  async explain(error: unknown): Promise<unknown> {
    if (error instanceof acp.RequestError) {
      if (error.code !== AUTH_REQUIRED) {
        return new Error(error.message, { cause: error.data && JSON.stringify(error.data) });
      }
      return new Error(
        `The agent needs a login on the gateway's machine. ${this.#loginHint}`.trim(),
      );
    }
    if (this.alive) return error;
    return new Error((await this.#group.failure) ?? 'The agent exited');
  }

  close(): void {
    this.#connection.close();
  }

  async #initialize(): Promise<acp.InitializeResponse> {
    const timer = setTimeout(() => this.close(), START_MS);
    const hello = await this.agent
      .request('initialize', {
        protocolVersion: acp.PROTOCOL_VERSION,
        clientCapabilities: {},
        clientInfo: { name: 'holdfast', version: VERSION },
      })
      .finally(() => clearTimeout(timer));
    if (hello.protocolVersion !== acp.PROTOCOL_VERSION) {
      throw new Error(`The agent speaks ACP ${hello.protocolVersion}, not ${acp.PROTOCOL_VERSION}`);
    }
    this.#loginHint = hello.authMethods?.map((way) => way.description ?? way.name).join('; ') ?? '';
    return hello;
  }
}
