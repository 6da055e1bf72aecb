import type { AgentConversation } from '../agent-conversation.ts';
import type { Launch } from './acp-process.ts';
import { AcpSession } from './acp-session.ts';

/**
 * Finds out whether the desk has added to a session that is open. The user may have gone there without
 * saying so, and a prompt to a process that missed those turns would branch them off for good.
 */
export class DeskCheck {
  /** Whether the agent has stored the session, which it may not do before the first prompt. */
  isStored = false;
  /** When the stored session had last changed, as of the end of the last turn. */
  changedAt?: string;
  readonly #launch: Launch;
  /** The process that is reading the stored session. */
  #reader?: AcpSession;
  #cannotRead = false;

  constructor(launch: Launch) {
    this.#launch = launch;
  }

  /** Whether the session can take a prompt. If not, it must be opened again. */
  async isCurrent(session: AcpSession, conversation: AgentConversation): Promise<boolean> {
    const { id, process, dialect, turns } = session;
    const cannotChange =
      !this.isStored || !process.capabilities.loadSession || dialect.locksSession;
    if (id === undefined || cannotChange || turns.isBusy) return true;
    const changedAt = await session.changedAt(id);
    if (changedAt !== undefined && changedAt === this.changedAt) return true;
    if (!dialect.isKnown) return !(await this.#readElsewhere(id, conversation)) && process.alive;
    if (changedAt !== undefined && !(await session.hasBackgroundWork())) return false;
    // A new process would be slow for every message, or would end the work, so look at the history.
    const replay = await session.replay(id, true).catch(() => undefined);
    return replay?.hasDeskTurns(conversation) === false;
  }

  end(): void {
    this.#reader?.process.kill();
  }

  /** Looks for desk turns in another process, since a load may wreck an agent that is not known. */
  async #readElsewhere(id: string, conversation: AgentConversation): Promise<boolean> {
    if (this.#cannotRead) return false;
    const reader = (this.#reader = new AcpSession(this.#launch, conversation.folder));
    try {
      await reader.start();
      return (await reader.replay(id, false)).hasDeskTurns(conversation);
    } catch {
      // What cannot be loaded here cannot be continued at the desk either.
      this.#cannotRead = true;
      return false;
    } finally {
      this.end();
    }
  }
}
