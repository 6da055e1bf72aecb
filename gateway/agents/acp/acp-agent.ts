import type { AgentOptions, Release, SettingValues } from '../../../src/protocol/agent-options.ts';
import type { AgentSession } from '../../../src/protocol/task-api.ts';
import { ExplainedError } from '../../errors.ts';
import type { AgentConversation } from '../agent-conversation.ts';
import type { Agent, AgentResult, AgentTask, SteerOutcome, Turn } from '../agent.ts';
import type { Launch } from './acp-process.ts';
import type { AcpProgram } from './acp-program.ts';
import { AcpSession } from './acp-session.ts';
import type { SessionHolder } from './session-holder.ts';
import { SessionPool } from './session-pool.ts';
import { listSessions } from './sessions.ts';
import { quoted } from './tool-arguments.ts';
import { ACP_WAITS, type AcpWaits } from './waits.ts';

/** Options are asked for at most this often, since it takes a session that some agents then keep. */
const OPTIONS_MS = 30 * 60_000;

/** Runs an Agent Client Protocol agent on demand, in one process for each open session. */
export class AcpAgent implements Agent {
  readonly accepts = ['*/*'];
  readonly editsFiles = true;
  readonly #launch: Launch;
  readonly #pool: SessionPool;
  readonly #options = new Map<string, { readonly at: number; readonly options: AgentOptions }>();
  /** The listing of sessions that is under way in a process of its own. */
  #listing?: { readonly session: AcpSession; readonly result: Promise<AgentSession[]> };
  #steers: boolean;

  constructor(program: AcpProgram | string, cwd: string, waits: Partial<AcpWaits> = {}) {
    this.#launch = {
      program: typeof program === 'string' ? { command: program } : program,
      cwd,
      waits: { ...ACP_WAITS, ...waits },
    };
    this.#pool = new SessionPool(this.#launch);
    this.#steers = this.#launch.program.steers ?? false;
  }

  get steers(): boolean {
    return this.#steers;
  }

  async options(folder: string): Promise<AgentOptions> {
    const known = this.#options.get(folder);
    if (known && performance.now() - known.at < OPTIONS_MS) return known.options;
    const spare = this.#pool.spareIn(folder);
    const options = await spare.options();
    this.#learnFrom(spare);
    this.#options.set(folder, { at: performance.now(), options });
    return options;
  }

  async prepare(task: AgentTask): Promise<void> {
    const { conversation } = task;
    const holder = await this.#claim(conversation, task.agentSession);
    await holder.prepare(task).catch((error: unknown) => {
      // The user may have chosen from options that are out of date.
      this.#options.delete(conversation.folder);
      throw error;
    });
    this.#learnFrom(holder);
  }

  async run(task: AgentTask): Promise<AgentResult> {
    return (await this.#claim(task.conversation, task.agentSession)).run(task);
  }

  async configure(conversation: AgentConversation, settings: SettingValues): Promise<void> {
    await this.#pool.find(conversation.id)?.configure(conversation, settings);
  }

  async steer(
    { id }: AgentConversation,
    message: Turn,
    signal: AbortSignal,
  ): Promise<SteerOutcome> {
    return this.#pool.find(id)?.session?.steer(message, signal) ?? 'idle';
  }

  async catchUp(conversation: AgentConversation): Promise<void> {
    const id = conversation.agentSession();
    if (id === undefined) return;
    const holder = this.#pool.holderOf(conversation, id);
    if (!holder.isBusy) await holder.catchUp(conversation, id);
  }

  async release(conversation: AgentConversation): Promise<Release> {
    await this.#pool.find(conversation.id)?.close();
    const { resume } = this.#launch.program;
    const id = conversation.agentSession();
    return { command: resume && id && `${resume} ${quoted(id)}`, folder: conversation.folder };
  }

  forget(conversationId: number): void {
    this.#pool.forget(conversationId);
  }

  async sessions(): Promise<AgentSession[]> {
    const running = this.#pool.all.find(({ session }) => session?.id)?.session;
    // That process may be closed at any moment, and another is then started.
    const listed = running && (await listSessions(running.process).catch(() => undefined));
    if (listed) return listed;
    if (!this.#listing) {
      const session = new AcpSession(this.#launch, this.#launch.cwd);
      this.#listing = { session, result: this.#listIn(session) };
    }
    return this.#listing.result;
  }

  retire(): void {
    this.#pool.retire();
  }

  close(): void {
    this.#pool.close();
    this.#listing?.session.process.kill();
  }

  /** Two conversations may continue one session, but only one at a time may have it open. */
  async #claim(
    conversation: AgentConversation,
    wanted: string | undefined,
  ): Promise<SessionHolder> {
    const own = this.#pool.find(conversation.id);
    const other =
      wanted && this.#pool.all.find((holder) => holder !== own && holder.session?.id === wanted);
    if (other) {
      if (other.session?.turns.isBusy)
        throw new Error('Another conversation is using this session');
      await other.close();
    }
    return this.#pool.holderOf(conversation, wanted);
  }

  #learnFrom({ session }: SessionHolder): void {
    if (session) this.#steers = session.dialect.steer !== undefined;
  }

  async #listIn(session: AcpSession): Promise<AgentSession[]> {
    try {
      await session.start();
      return await listSessions(session.process);
    } catch (error) {
      throw new ExplainedError(await session.process.explain(error), { cause: error });
    } finally {
      this.#listing = undefined;
      session.process.kill();
    }
  }
}
