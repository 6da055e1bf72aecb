import { setImmediate } from 'node:timers/promises';
import type { AgentSession } from '../../src/protocol/task-api.ts';
import { AcpProcess } from './acp-process.ts';
import { AcpTurn } from './acp-turn.ts';
import type { Agent, AgentResult, AgentTask } from './agent.ts';

/** How long an agent has to honour a cancel before its process is ended. */
const CANCEL_GRACE_MS = 15_000;
const MOST_SESSIONS = 200;

/** An Agent Client Protocol agent: one process, started on demand, with a session a conversation. */
export class AcpAgent implements Agent {
  readonly accepts = ['*/*'];
  readonly #command: string;
  readonly #cwd: string;
  #process?: AcpProcess;

  constructor(command: string, cwd: string) {
    this.#command = command;
    this.#cwd = cwd;
  }

  run(task: AgentTask): Promise<AgentResult> {
    return this.#use(async (process) => {
      const { promptCapabilities } = await process.capabilities();
      const sessionId = await process.openSession(task.folder, task.agentSession);
      task.keepAgentSession(sessionId);
      const turn = new AcpTurn(task);
      const prompt = await turn.prompt(promptCapabilities?.image ?? false);
      // Handlers run a moment after their message is read, so let the replayed history drain.
      await setImmediate();
      task.signal.throwIfAborted();
      if (process.turns.has(sessionId))
        throw new Error('Another conversation is using this session');

      let grace: NodeJS.Timeout | undefined;
      const cancel = (): void => {
        process.agent.notify('session/cancel', { sessionId }).catch(() => process.close());
        grace = setTimeout(() => process.close(), CANCEL_GRACE_MS).unref();
      };
      task.signal.addEventListener('abort', cancel);
      process.turns.set(sessionId, turn);
      try {
        const { stopReason } = await process.agent.request('session/prompt', { sessionId, prompt });
        await setImmediate();
        if (stopReason === 'refusal') throw new Error('The agent refused this task');
        if (stopReason === 'cancelled') throw new Error('The agent cancelled this task');
        return stopReason === 'end_turn' ? undefined : { cutOff: stopReason };
      } finally {
        clearTimeout(grace);
        task.signal.removeEventListener('abort', cancel);
        process.turns.delete(sessionId);
      }
    });
  }

  sessions(): Promise<AgentSession[]> {
    return this.#use(async (process) => {
      const { loadSession, sessionCapabilities } = await process.capabilities();
      if (!loadSession || !sessionCapabilities?.list) return [];
      const found: AgentSession[] = [];
      let cursor: string | null | undefined;
      do {
        const page = await process.agent.request('session/list', { cursor });
        for (const { sessionId: id, cwd: folder, title, updatedAt } of page.sessions) {
          found.push({ id, folder, title: title ?? undefined, updated_at: updatedAt ?? undefined });
        }
        cursor = page.sessions.length > 0 ? page.nextCursor : undefined;
      } while (cursor && found.length < MOST_SESSIONS);
      return found;
    });
  }

  close(): void {
    this.#process?.close();
  }

  async #use<T>(work: (process: AcpProcess) => Promise<T>): Promise<T> {
    if (!this.#process?.alive) this.#process = new AcpProcess(this.#command, this.#cwd);
    const process = this.#process;
    try {
      return await work(process);
    } catch (error) {
      const explained = await process.explain(error);
      // A fresh start picks up a login made meanwhile, and mends a failed handshake.
      if (!process.hasSessions) process.close();
      throw explained;
    }
  }
}
