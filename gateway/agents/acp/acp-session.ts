import type { AgentOptions, SettingValues } from '../../../src/protocol/agent-options.ts';
import type { AgentConversation } from '../agent-conversation.ts';
import type { AgentResult, AgentTask, SteerOutcome, Turn } from '../agent.ts';
import { AcpProcess, type Launch } from './acp-process.ts';
import { dialectOf } from './dialects/choose.ts';
import type { Dialect } from './dialects/dialect.ts';
import { FLOOD, isUnknownSession, needsLogin } from './errors.ts';
import { watchForHang } from './hang-watch.ts';
import { Inbox, type Recipients } from './inbox.ts';
import { promptOf } from './prompt.ts';
import { Replay } from './replay.ts';
import { SessionReports } from './session-reports.ts';
import { SessionSettings } from './session-settings.ts';
import { Sessions } from './sessions.ts';
import { Subagents } from './subagents.ts';
import { ToolCalls } from './tool-calls.ts';
import { Turns } from './turns.ts';
import { within } from './waits.ts';

const STOPPED_WITH_SUBAGENT =
  'This reply was stopped too, because the agent cannot stop a sub-agent alone';

/**
 * One session in a process of its own. So a crash or a hang harms no other conversation, and
 * ending the process frees the session's lock and its memory whatever the agent is.
 */
export class AcpSession implements Recipients {
  /** Undefined until it is open. */
  id: string | undefined;
  /** Undefined while it is a spare, which was opened only to learn the agent's options. */
  conversation?: AgentConversation;
  dialect: Dialect = {};
  /** A Stop has left a command running, which only closing the session can end. */
  mustClose = false;
  readonly process: AcpProcess;
  readonly calls: ToolCalls;
  readonly turns: Turns;
  readonly subagents: Subagents;
  readonly settings = new SessionSettings();
  readonly reports = new SessionReports(this.settings);
  readonly #inbox = new Inbox(this);

  /** `onTurnEnded` is called after every turn, whoever began it. */
  constructor(launch: Launch, folder: string, onTurnEnded: () => void = () => undefined) {
    const process = (this.process = new AcpProcess(launch, this.#inbox.client()));
    const calls = (this.calls = new ToolCalls(folder, ({ bytes, type }) =>
      this.conversation?.keepImage(bytes, type),
    ));
    this.subagents = new Subagents({
      calls,
      responder: () => this.turns.lastResponder,
      stop: (id, alone) => void this.#stopSubagent(id, alone),
    });
    this.turns = new Turns({
      process,
      calls,
      beginTurn: () => this.conversation?.beginTurn(),
      cancel: () => this.#cancel(),
      watch: (turn) =>
        watchForHang(
          process,
          this.dialect.isKnown ?? false,
          () => turn.isWaiting || this.subagents.anyWorking,
        ),
      onAnswered: () => this.dialect.onAnswered?.(),
      onEnded: (turn) => {
        if (process.alive) this.subagents.endWithTurn(turn.stopped);
        onTurnEnded();
      },
    });
    process.ended.addEventListener('abort', () => {
      void process.explain(process.ended.reason).then((why) => this.subagents.failAll(why));
    });
  }

  onUpdate(): void {
    this.process.noteUpdate();
  }

  onFlood(): void {
    this.process.kill(FLOOD);
  }

  /** Starts the agent, and learns its dialect. */
  async start(): Promise<void> {
    this.dialect = dialectOf(await this.process.start(), {
      process: this.process,
      folder: this.calls.folder,
      receive: (notification) => this.#inbox.receive(notification),
      setWorking: (working) => this.turns.setWorking(working),
    });
  }

  /** Opens the wanted session, or else a new one. Returns the history, if it was the wanted one. */
  async open(wanted?: string): Promise<Replay | undefined> {
    const [{ id, offer }, replay] = await this.#collect(wanted, () => this.#sessions.open(wanted));
    this.id = id;
    this.settings.read(offer);
    this.#inbox.onOpened();
    return id === wanted ? replay : undefined;
  }

  /** Has the agent replay a session as it is stored now. With `open`, it is then the open one. */
  async replay(id: string, open: boolean): Promise<Replay> {
    const [offer, replay] = await this.#collect(id, () => this.#sessions.replay(id, open));
    if (open) this.id = id;
    this.settings.read(offer);
    return replay;
  }

  /** When a stored session last changed, if the agent says. */
  async changedAt(id: string): Promise<string | undefined> {
    return (await this.#sessions.infoOf(id))?.updatedAt ?? undefined;
  }

  /** Reports the title, which some agents give only in their list. Returns as `changedAt` does. */
  async takeStock(): Promise<string | undefined> {
    const { title, updatedAt } = (await this.#sessions.infoOf(this.#openId)) ?? {};
    if (title && !this.dialect.placeholderTitle?.test(title))
      this.reports.add({ type: 'title', title });
    return updatedAt ?? undefined;
  }

  /** What a new session offers, once it has had time to announce it. */
  async options(): Promise<AgentOptions> {
    const { announceMs, quietMs } = this.process.waits;
    const [lacksLogin] = await Promise.all([
      within(announceMs, this.dialect.lacksLogin ?? Promise.resolve(false)),
      within(this.dialect.isKnown ? announceMs : quietMs, this.reports.hasCommands),
    ]);
    if (lacksLogin) throw new Error(this.process.loginSentence);
    return this.reports.options;
  }

  /** Puts the conversation's settings in force, and over them those that are `asked` for. */
  async configure(conversation: AgentConversation, asked: SettingValues): Promise<void> {
    try {
      await this.settings.apply(this.process, this.#openId, conversation.settings(), asked);
    } finally {
      this.reports.sendTo(conversation);
    }
  }

  async prompt(task: AgentTask): Promise<AgentResult> {
    const { process } = this;
    const request = { sessionId: this.#openId, prompt: await promptOf(task, process.capabilities) };
    task.signal.throwIfAborted();
    try {
      return await this.turns.prompt(task, () => process.agent.request('session/prompt', request));
    } catch (error) {
      // Only a new process finds a new login, or finds out whether the session can still be loaded.
      if (needsLogin(error) || isUnknownSession(error)) process.kill();
      throw error;
    }
  }

  async steer(message: Turn, signal: AbortSignal): Promise<SteerOutcome> {
    const prompt = await promptOf(message, this.process.capabilities).catch(() => undefined);
    const turn = this.turns.current;
    if (!prompt || !turn || turn.answered || turn.stopped || signal.aborted) return 'idle';
    return this.dialect.steer?.({ sessionId: this.#openId, prompt }, signal) ?? 'idle';
  }

  /** Whether closing the session would end something that the agent is doing between turns. */
  async hasBackgroundWork(): Promise<boolean> {
    if (this.id === undefined || !this.process.alive) return false;
    if (this.turns.isWorking || this.subagents.anyWorking || this.calls.hasRunningCommand)
      return true;
    return (await this.dialect.hasBackgroundWork?.(this.id)) ?? false;
  }

  close(): Promise<void> {
    return this.process.close(this.id, !this.mustClose);
  }

  get #openId(): string {
    if (this.id === undefined) throw new Error('The session is not open');
    return this.id;
  }

  get #sessions(): Sessions {
    return new Sessions(this.process, this.dialect, this.calls.folder);
  }

  async #collect<T>(id: string | undefined, load: () => Promise<T>): Promise<[T, Replay]> {
    const replay = new Replay();
    this.#inbox.replaying = id === undefined ? undefined : { id, replay };
    try {
      return [await load(), replay];
    } finally {
      this.#inbox.replaying = undefined;
    }
  }

  #cancel(): void {
    const openTools = this.turns.current?.writer.openToolIds ?? [];
    const runsCommand = openTools.some((id) => this.calls.get(id).kind === 'execute');
    if (runsCommand && this.dialect.outlivesCancel) this.mustClose = true;
    this.process.cancel(this.#openId);
  }

  async #stopSubagent(id: string, alone: boolean): Promise<void> {
    if (alone) return this.process.cancel(id);
    if (await this.dialect.stopSubagent?.(this.#openId, id)) return;
    // Stop must end the work, so the turn that runs the sub-agent is cancelled instead.
    if (this.turns.current) this.turns.current.cancelledBecause = STOPPED_WITH_SUBAGENT;
    this.#cancel();
  }
}
