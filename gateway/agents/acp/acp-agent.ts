import type { ContentBlock } from '@agentclientprotocol/sdk';
import type { AgentSession } from '../../../src/protocol/task-api.ts';
import type { Agent, AgentResult, AgentTask } from '../agent.ts';
import { ACP_WAITS, AcpProcess, type AcpWaits } from './acp-process.ts';
import type { AcpProgram } from './acp-program.ts';
import { AcpTurn } from './acp-turn.ts';
import { isUnknownSession } from './errors.ts';
import { listSessions, openSession } from './sessions.ts';

const FRESH_SESSION =
  'The agent could not reopen its session, so it answers in a new one and does not know the earlier messages.';
const IGNORED_STOP = 'The agent was ended, because it ignored a Stop in another conversation';

/** Runs an Agent Client Protocol agent on demand, in one process with a session per conversation. */
export class AcpAgent implements Agent {
  readonly accepts = ['*/*'];
  readonly #command: string;
  readonly #cwd: string;
  readonly #waits: AcpWaits;
  /** At most one process takes new work. Any others are retired, and are finishing theirs. */
  #processes: AcpProcess[] = [];

  constructor(program: AcpProgram | string, cwd: string, waits: Partial<AcpWaits> = {}) {
    this.#command = typeof program === 'string' ? program : program.command;
    this.#cwd = cwd;
    this.#waits = { ...ACP_WAITS, ...waits };
  }

  run(task: AgentTask): Promise<AgentResult> {
    return this.#runIn(task, task.agentSession);
  }

  async sessions(): Promise<AgentSession[]> {
    const process = this.#process();
    return process.use(() => listSessions(process));
  }

  close(): void {
    for (const process of this.#processes) process.close();
  }

  async #runIn(task: AgentTask, wanted: string | undefined): Promise<AgentResult> {
    const process = this.#process();
    const ran = await process.use(async () => {
      const session = await openSession(process, task.folder, wanted, task.signal);
      if (!session) return undefined;
      const turn = new AcpTurn(task);
      const { promptCapabilities } = await process.capabilities();
      const prompt = await turn.prompt(promptCapabilities?.image ?? false);
      task.signal.throwIfAborted();
      if (process.turns.has(session.id))
        throw new Error('Another conversation is using this session');
      task.keepAgentSession(session.id);
      if (session.isNew && task.agentSession) {
        task.emit({ type: 'notice', code: 'fresh_session', text: FRESH_SESSION });
      }
      process.turns.set(session.id, turn);
      try {
        return { result: await sendPrompt(process, session.id, prompt, task) };
      } finally {
        turn.answered = true;
        await waitForTrailingUpdates(process, session.id, task.signal);
        process.turns.delete(session.id);
      }
    });
    // If no session opened, the prompt was never sent, so trying again cannot run it twice.
    return ran ? ran.result : this.#runIn(task, undefined);
  }

  #process(): AcpProcess {
    const working = this.#processes.find(({ takesWork }) => takesWork);
    if (working) return working;
    const started = new AcpProcess(this.#command, this.#cwd, this.#waits);
    this.#processes = [...this.#processes.filter(({ alive }) => alive), started];
    return started;
  }
}

/** Sends the prompt and waits for its answer, passing on a Stop. */
async function sendPrompt(
  process: AcpProcess,
  sessionId: string,
  prompt: ContentBlock[],
  task: AgentTask,
): Promise<AgentResult> {
  let grace: NodeJS.Timeout | undefined;
  const cancel = (): void => {
    process.cancel(sessionId);
    grace = setTimeout(() => process.close(IGNORED_STOP), process.waits.cancelMs).unref();
  };
  task.signal.addEventListener('abort', cancel);
  try {
    const { stopReason } = await process.agent.request('session/prompt', { sessionId, prompt });
    if (stopReason === 'refusal') throw new Error('The agent refused this task');
    if (stopReason === 'cancelled') throw new Error('The agent cancelled this task');
    const cut = stopReason === 'max_tokens' || stopReason === 'max_turn_requests';
    const result = cut ? { cutOff: stopReason } : {};
    task.markFinishing(result);
    return result;
  } catch (error) {
    if (isUnknownSession(error)) process.openSessions.delete(sessionId);
    throw error;
  } finally {
    clearTimeout(grace);
    task.signal.removeEventListener('abort', cancel);
  }
}

/** Some agents keep sending text after they answer the prompt. A Stop is passed on meanwhile. */
async function waitForTrailingUpdates(
  process: AcpProcess,
  sessionId: string,
  signal: AbortSignal,
): Promise<void> {
  const cancel = (): void => process.cancel(sessionId);
  signal.addEventListener('abort', cancel);
  await process.waitForSilence(sessionId);
  signal.removeEventListener('abort', cancel);
}
