import { RequestError } from '@agentclientprotocol/sdk';
import type { AgentSession } from '../../../src/protocol/task-api.ts';
import type { AcpProcess } from './acp-process.ts';
import { needsLogin } from './errors.ts';

const MAX_SESSIONS = 200;
/** A load is given up after this long, even if the agent is still replaying history. */
const MAX_LOAD_MS = 120_000;

/** A session that can take a prompt. */
export interface OpenSession {
  readonly id: string;
  /** A new session knows nothing of the conversation's earlier messages. */
  readonly isNew: boolean;
}

/**
 * Opens the wanted session, or a new one if that cannot be loaded. Returns undefined if the load
 * crashed or hung the process, in which case the caller must start another.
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
    // The load may still be running, even after a Stop, and its history could pass for a reply.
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
  } while (cursor && found.length < MAX_SESSIONS);
  return found;
}

async function create(process: AcpProcess, cwd: string): Promise<OpenSession> {
  const creating = process.agent.request('session/new', { cwd, mcpServers: [] });
  const { sessionId: id } = await process.withTimeout(creating, 'open a session');
  process.openSessions.add(id);
  return { id, isNew: true };
}

async function loadOrCreate(process: AcpProcess, cwd: string, id: string): Promise<OpenSession> {
  const deadline = performance.now() + MAX_LOAD_MS;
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
    // The load may be stuck, or the agent may be slow at everything, as it is on a busy machine.
    // To find out, ask for a new session, and then give the load as much time as that took.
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
