import * as acp from '@agentclientprotocol/sdk';
import type { AgentSession } from '../../../src/protocol/task-api.ts';
import { ExplainedError } from '../../errors.ts';
import type { AcpProcess } from './acp-process.ts';
import type { Dialect } from './dialects/dialect.ts';
import { needsLogin } from './errors.ts';
import { within } from './waits.ts';

const MAX_SESSIONS = 200;
/** A load is given up after this long, even if the agent is still replaying history. */
const MAX_LOAD_MS = 120_000;
const IN_USE = 'This session is open at the desk. Close it there, then try again';

/** A load crashed or hung the process, so another process must open a new session. */
export class BrokenLoadError extends Error {}

/** A session that can take a prompt, with what the agent offers in it. */
export interface OpenedSession {
  readonly id: string;
  readonly offer: acp.LoadSessionResponse;
}

/** Creates, loads and lists the sessions of one folder. */
export class Sessions {
  readonly #process: AcpProcess;
  readonly #dialect: Dialect;
  readonly #request: acp.NewSessionRequest;

  constructor(process: AcpProcess, dialect: Dialect, cwd: string) {
    this.#process = process;
    this.#dialect = dialect;
    this.#request = { cwd, mcpServers: [], _meta: dialect.sessionMeta };
  }

  /** Opens the wanted session, or a new one if that cannot be loaded. */
  async open(wanted: string | undefined): Promise<OpenedSession> {
    if (!wanted || !this.#process.capabilities.loadSession) return this.#create();
    try {
      return await this.#loadOrCreate(wanted);
    } catch (error) {
      if (this.#dialect.isInUse?.(error)) throw new ExplainedError(IN_USE, { cause: error });
      throw error instanceof acp.RequestError ? error : new BrokenLoadError();
    }
  }

  /** Has the agent replay a session. `open` says whether this process is to have it open. */
  async replay(id: string, open: boolean): Promise<acp.LoadSessionResponse> {
    const reading = (open ? undefined : this.#dialect.readSession?.(id)) ?? this.#load(id);
    const offer = await this.#unlessSilent(reading, this.#patienceMs, MAX_LOAD_MS);
    if (offer === 'silent') throw new Error('The agent did not load its session');
    await this.#restOfReplay();
    return offer;
  }

  /** A session's entry in the agent's list, which has the most recent first. */
  async infoOf(id: string): Promise<acp.SessionInfo | undefined> {
    if (!this.#process.capabilities.sessionCapabilities?.list) return undefined;
    const page = await listPage(this.#process, { cwd: this.#request.cwd }).catch(() => undefined);
    return page?.sessions.find(({ sessionId }) => sessionId === id);
  }

  async #create(): Promise<OpenedSession> {
    const creating = this.#process.agent.request('session/new', this.#request);
    const offer = await this.#process.withTimeout(creating, 'open a session');
    return { id: offer.sessionId, offer };
  }

  async #load(sessionId: string): Promise<acp.LoadSessionResponse> {
    return (
      (await this.#process.agent.request('session/load', { ...this.#request, sessionId })) ?? {}
    );
  }

  /** How long a load may show no progress. A known agent's loads do end, even on a busy machine. */
  get #patienceMs(): number {
    return this.#dialect.isKnown ? MAX_LOAD_MS : this.#process.waits.loadMs;
  }

  #unlessSilent<T>(answer: Promise<T>, quietMs: number, maxMs: number): Promise<T | 'silent'> {
    const settled = new AbortController();
    const silence = this.#process.waitForSilence(quietMs, maxMs, settled.signal);
    return Promise.race([answer, silence.then(() => 'silent' as const)]).finally(() =>
      settled.abort(),
    );
  }

  /** An agent may answer before it has replayed all of the history. */
  #restOfReplay(): Promise<void> {
    const { quietMs, trailingMs } = this.#process.waits;
    return this.#process.waitForSilence(this.#dialect.isKnown ? quietMs / 4 : quietMs, trailingMs);
  }

  async #loadOrCreate(id: string): Promise<OpenedSession> {
    type Outcome = acp.LoadSessionResponse | 'failed' | 'silent';
    const { loadMs } = this.#process.waits;
    const deadline = performance.now() + MAX_LOAD_MS;
    const loading = this.#load(id).catch((error: unknown) => {
      // The session is still there in these two cases, so it must not be replaced.
      if (needsLogin(error) || this.#dialect.isInUse?.(error)) throw error;
      return 'failed' as const;
    });
    const outcomeOfLoad = (quietMs: number): Promise<Outcome> =>
      this.#unlessSilent(loading, quietMs, deadline - performance.now());

    let outcome = await outcomeOfLoad(this.#patienceMs);
    if (outcome === 'failed') return this.#create();
    if (outcome === 'silent') {
      // The load may be stuck, or the agent may be slow at everything, as it is on a busy machine.
      // To find out, ask for a new session, and then give the load as much time as that took.
      const asked = performance.now();
      const creating = this.#create();
      const created = Promise.allSettled([creating]).then(() => 'created' as const);
      const first = await Promise.race([created, outcomeOfLoad(loadMs)]);
      if (first === 'silent') throw new Error('The agent answers nothing');
      outcome = first === 'created' ? await outcomeOfLoad(performance.now() - asked) : first;
      if (typeof outcome === 'string') return creating;
    }
    await this.#restOfReplay();
    return { id, offer: outcome };
  }
}

/** The sessions that the agent has stored, and could load. */
export async function listSessions(process: AcpProcess): Promise<AgentSession[]> {
  const { loadSession, sessionCapabilities } = process.capabilities;
  if (!loadSession || !sessionCapabilities?.list) return [];
  const found: AgentSession[] = [];
  let cursor: string | null | undefined;
  do {
    const page = await listPage(process, { cursor });
    for (const { sessionId: id, cwd: folder, title, updatedAt } of page.sessions) {
      found.push({ id, folder, title: title ?? undefined, updated_at: updatedAt ?? undefined });
    }
    cursor = page.sessions.length > 0 ? page.nextCursor : undefined;
  } while (cursor && found.length < MAX_SESSIONS);
  return found;
}

/** A late list does not end the process, which may be in the middle of a turn. */
async function listPage(
  process: AcpProcess,
  request: acp.ListSessionsRequest,
): Promise<acp.ListSessionsResponse> {
  const { answerMs } = process.waits;
  const page = await within(answerMs, process.agent.request('session/list', request));
  if (!page) throw new Error(`The agent did not list its sessions within ${answerMs / 1000} s`);
  return page;
}
