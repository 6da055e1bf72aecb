import { RequestError } from '@agentclientprotocol/sdk';
import type { AgentSession } from '../../../src/protocol/task-api.ts';
import { needsLogin } from './errors.ts';
import type { AcpProcess } from './acp-process.ts';

const MOST_SESSIONS = 200;
/** However much history it replays meanwhile. */
const LONGEST_LOAD_MS = 120_000;

/** A session that can take a prompt. */
export interface OpenSession {
  readonly id: string;
  /** It knows nothing of earlier messages. */
  readonly isNew: boolean;
}

/**
 * Opens the session that is wanted, or a new one if that cannot be had. Undefined when the try has
 * ended or wedged the process, so that a new session needs another.
 */
export async function openSession(
  process: AcpProcess,
  cwd: string,
  wanted: string | undefined,
  signal: AbortSignal,
): Promise<OpenSession | undefined> {
  const { loadSession } = await unlessAborted(process.capabilities(), signal);
  if (wanted && process.openSessions.has(wanted)) return { id: wanted, isNew: false };
  if (!wanted || !loadSession) return unlessAborted(create(process, cwd), signal);
  try {
    return await unlessAborted(loadOrCreate(process, cwd, wanted), signal);
  } catch (error) {
    if (error instanceof RequestError) throw error;
    // After a Stop too: the load goes on, and its history could pass for the next reply.
    process.retire();
    signal.throwIfAborted();
    return undefined;
  }
}

/** The sessions that the agent has stored, and could load. */
export async function listSessions(process: AcpProcess): Promise<AgentSession[]> {
  const { loadSession, sessionCapabilities } = await process.capabilities();
  if (!loadSession || !sessionCapabilities?.list) return [];
  const found: AgentSession[] = [];
  let cursor: string | null | undefined;
  do {
    const listing = process.agent.request('session/list', { cursor });
    const page = await process.withTimeout(listing, 'list its sessions');
    for (const { sessionId: id, cwd: folder, title, updatedAt } of page.sessions) {
      found.push({ id, folder, title: title ?? undefined, updated_at: updatedAt ?? undefined });
    }
    cursor = page.sessions.length > 0 ? page.nextCursor : undefined;
  } while (cursor && found.length < MOST_SESSIONS);
  return found;
}

async function create(process: AcpProcess, cwd: string): Promise<OpenSession> {
  const creating = process.agent.request('session/new', { cwd, mcpServers: [] });
  const { sessionId: id } = await process.withTimeout(creating, 'open a session');
  process.openSessions.add(id);
  return { id, isNew: true };
}

async function loadOrCreate(process: AcpProcess, cwd: string, id: string): Promise<OpenSession> {
  const deadline = performance.now() + LONGEST_LOAD_MS;
  const loading = process.agent
    .request('session/load', { sessionId: id, cwd, mcpServers: [] })
    .then(
      () => 'loaded' as const,
      (error: unknown) => (needsLogin(error) ? Promise.reject(error) : ('failed' as const)),
    );
  const outcomeOfLoad = (quietMs: number): Promise<'loaded' | 'failed' | 'silent'> =>
    Promise.race([
      loading,
      process
        .waitForSilence(id, quietMs, deadline - performance.now())
        .then(() => 'silent' as const),
    ]);

  let outcome = await outcomeOfLoad(process.waits.loadMs);
  if (outcome === 'failed') return create(process, cwd);
  if (outcome === 'silent') {
    // Asking for a new session tells a stuck load from an agent that is slow at everything, as one
    // is that has just started on a busy machine. The load then gets as long again as that took.
    const asked = performance.now();
    const creating = create(process, cwd);
    const created = Promise.allSettled([creating]).then(() => 'created' as const);
    const first = await Promise.race([created, outcomeOfLoad(process.waits.loadMs)]);
    if (first === 'silent') throw new Error('The agent answers nothing');
    outcome = first === 'created' ? await outcomeOfLoad(performance.now() - asked) : first;
    if (outcome !== 'loaded') return creating;
  }
  // An agent may answer before it has replayed all of the history.
  await process.waitForSilence(id);
  process.openSessions.add(id);
  return { id, isNew: false };
}

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    work.then(resolve, reject);
    signal.throwIfAborted();
    signal.addEventListener('abort', () => reject(signal.reason));
  });
}
