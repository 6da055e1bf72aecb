import type { AgentOptions, SettingValues } from '../../../src/protocol/agent-options.ts';
import { ExplainedError } from '../../errors.ts';
import type { AgentConversation } from '../agent-conversation.ts';
import type { AgentResult, AgentTask } from '../agent.ts';
import type { Launch } from './acp-process.ts';
import { AcpSession } from './acp-session.ts';
import { DeskCheck } from './desk-check.ts';
import { BrokenLoadError } from './sessions.ts';
import { unlessAborted, within } from './waits.ts';

/** How long a reply's end waits for the gateway to note the state of the stored session. */
const STOCK_MS = 1000;
const FRESH_SESSION =
  'The agent could not reopen its session, so it answers in a new one and does not know the earlier messages.';

/**
 * Holds one conversation's session: it opens it when needed, and opens it again when the desk has
 * added to it. Its steps run one at a time, except for the prompt itself.
 */
export class SessionHolder {
  /** When it was last in use, by `performance.now()`. */
  usedAt = performance.now();
  readonly #launch: Launch;
  readonly #folder: string;
  readonly #onIdle: () => void;
  #session?: AcpSession;
  /** The task for which the session is ready. */
  #preparedFor?: AgentTask;
  readonly #desk: DeskCheck;
  #lastStep: Promise<unknown> = Promise.resolve();
  #steps = 0;
  #ended = false;

  constructor(launch: Launch, folder: string, onIdle: () => void) {
    this.#launch = launch;
    this.#folder = folder;
    this.#onIdle = onIdle;
    this.#desk = new DeskCheck(launch);
  }

  /** Its session, if the process is running. */
  get session(): AcpSession | undefined {
    return this.#session?.process.alive ? this.#session : undefined;
  }

  get isBusy(): boolean {
    return this.#steps > 0 || (this.session?.turns.isBusy ?? false);
  }

  /** Opens a new session for its options. A new conversation can then have it. */
  options(): Promise<AgentOptions> {
    return this.#step(async () => {
      const session = this.session ?? (await this.#open(undefined));
      return session.options().catch((error: unknown) => this.#giveUp(error));
    });
  }

  async prepare(task: AgentTask): Promise<void> {
    await this.#step(() => this.#prepare(task, task.settings));
  }

  async run(task: AgentTask): Promise<AgentResult> {
    // Once a task is prepared, its settings are the conversation's, and may have been changed since.
    const isPrepared = this.#preparedFor === task;
    const session = await this.#step(async () =>
      isPrepared && this.session
        ? this.session
        : this.#prepare(task, isPrepared ? {} : task.settings),
    );
    this.#preparedFor = undefined;
    this.#steps++;
    try {
      task.signal.throwIfAborted();
      if (session.id !== undefined) task.keepAgentSession(session.id);
      if (task.agentSession && task.agentSession !== session.id) {
        task.emit({ type: 'notice', code: 'fresh_session', text: FRESH_SESSION });
      }
      this.#desk.isStored = true;
      return await session.prompt(task);
    } catch (error) {
      throw new ExplainedError(await session.process.explain(error), { cause: error });
    } finally {
      // A desk turn that followed the reply at once would otherwise pass for part of it.
      await within(STOCK_MS, this.#lastStep);
      this.#endStep();
    }
  }

  configure(conversation: AgentConversation, settings: SettingValues): Promise<void> {
    return this.#step(async () => this.session?.configure(conversation, settings));
  }

  /** Adds the desk's turns. A message often follows, so the session stays open if that is harmless. */
  catchUp(conversation: AgentConversation, id: string): Promise<void> {
    return this.#step(async () => {
      if (this.session && (await this.#desk.isCurrent(this.session, conversation))) return;
      await this.#close();
      try {
        const session = await this.#start();
        if (!session.process.capabilities.loadSession) return await this.#close();
        const staysOpen = Boolean(session.dialect.isKnown && !session.dialect.locksSession);
        const changedAt = await session.changedAt(id);
        const replay = await session.replay(id, staysOpen);
        const wasWhole = !replay.dropUnfinished();
        await replay.addDeskTurnsTo(conversation);
        if (!staysOpen || !wasWhole) return await this.#close();
        this.#desk.isStored = true;
        this.#desk.changedAt = changedAt;
        session.conversation = conversation;
        await session.configure(conversation, {});
      } catch (error) {
        await this.#giveUp(error);
      }
    });
  }

  /** Resolves once the session is free for another process. */
  close(): Promise<void> {
    return this.#step(() => this.#close());
  }

  /** Ends the process at once, and for good. */
  end(): void {
    this.#ended = true;
    this.#desk.end();
    this.#session?.process.kill();
  }

  async #prepare(task: AgentTask, asked: SettingValues): Promise<AcpSession> {
    const { conversation, signal } = task;
    signal.throwIfAborted();
    let session = this.session;
    if (session && !(await this.#desk.isCurrent(session, conversation))) session = undefined;
    if (!session) {
      await this.#close();
      session = await this.#open(task.agentSession, conversation, signal);
    }
    session.conversation = conversation;
    await session.configure(conversation, asked);
    this.#preparedFor = task;
    return session;
  }

  async #open(
    wanted: string | undefined,
    conversation?: AgentConversation,
    signal = new AbortController().signal,
  ): Promise<AcpSession> {
    try {
      const session = await unlessAborted(this.#start(), signal);
      const replay = await unlessAborted(session.open(wanted), signal);
      this.#desk.isStored = replay !== undefined;
      this.#desk.changedAt = undefined;
      if (conversation) await replay?.addDeskTurnsTo(conversation);
      return session;
    } catch (error) {
      if (!(error instanceof BrokenLoadError)) return this.#giveUp(error);
      this.#session?.process.kill();
      return this.#open(undefined, conversation, signal);
    }
  }

  async #start(): Promise<AcpSession> {
    if (this.#ended) throw new Error('The gateway ended the agent');
    const session = new AcpSession(this.#launch, this.#folder, () => {
      void this.#step(async () => {
        if (this.#session?.mustClose) await this.#close();
        this.#desk.changedAt = await this.session?.takeStock();
      });
    });
    this.#session = session;
    await session.start();
    return session;
  }

  /** Ends a process that is of no use, and rejects with the reason in the user's words. */
  async #giveUp(error: unknown): Promise<never> {
    const process = this.#session?.process;
    if (!process) throw error;
    const sentence = await process.explain(error);
    process.kill();
    this.#session = undefined;
    throw new Error(sentence);
  }

  async #close(): Promise<void> {
    await this.#session?.close();
    this.#session = undefined;
  }

  /** Runs `work` after the steps before it, and rewords its failure for the user. */
  #step<T>(work: () => Promise<T>): Promise<T> {
    this.#steps++;
    const step = this.#lastStep
      .then(work)
      .catch(async (error: unknown) => {
        throw this.#session ? new Error(await this.#session.process.explain(error)) : error;
      })
      .finally(() => this.#endStep());
    this.#lastStep = step.catch(() => undefined);
    return step;
  }

  #endStep(): void {
    this.usedAt = performance.now();
    if (--this.#steps === 0) this.#onIdle();
  }
}
