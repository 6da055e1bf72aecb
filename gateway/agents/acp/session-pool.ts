import type { AgentConversation } from '../agent-conversation.ts';
import type { Launch } from './acp-process.ts';
import { SessionHolder } from './session-holder.ts';

/** Each open session is a process, so only the most recently used stay open while they are idle. */
const MAX_IDLE = 2;
/** An agent that cannot load a session forgets the conversation when it is closed, so more are kept. */
const MAX_IDLE_UNLOADABLE = 20;

/** An agent's open sessions. It closes those that are idle. */
export class SessionPool {
  readonly #launch: Launch;
  /** By conversation id. A spare, which no conversation has yet, is under its folder. */
  readonly #holders = new Map<number | string, SessionHolder>();
  #timer?: NodeJS.Timeout;
  #retired = false;
  #closed = false;

  constructor(launch: Launch) {
    this.#launch = launch;
  }

  get all(): SessionHolder[] {
    return [...this.#holders.values()];
  }

  find(conversationId: number): SessionHolder | undefined {
    return this.#holders.get(conversationId);
  }

  spareIn(folder: string): SessionHolder {
    return this.#holderOf(folder, folder);
  }

  /** A conversation that has no session yet takes over the spare of its folder. */
  holderOf({ id, folder }: AgentConversation, agentSession: string | undefined): SessionHolder {
    const spare = this.#holders.get(folder);
    if (spare && agentSession === undefined && !this.#holders.has(id)) {
      this.#holders.delete(folder);
      this.#holders.set(id, spare);
    }
    return this.#holderOf(id, folder);
  }

  forget(conversationId: number): void {
    this.find(conversationId)?.end();
    this.#holders.delete(conversationId);
  }

  retire(): void {
    this.#retired = true;
    this.#sweepIn(0);
  }

  close(): void {
    this.#closed = true;
    for (const holder of this.all) holder.end();
    this.#holders.clear();
    clearTimeout(this.#timer);
  }

  #holderOf(key: number | string, folder: string): SessionHolder {
    const holder =
      this.#holders.get(key) ?? new SessionHolder(this.#launch, folder, () => this.#sweepIn(0));
    if (this.#closed) holder.end();
    else this.#holders.set(key, holder);
    return holder;
  }

  #sweepIn(ms: number): void {
    clearTimeout(this.#timer);
    if (this.#holders.size > 0) this.#timer = setTimeout(() => void this.#sweep(), ms).unref();
  }

  async #sweep(): Promise<void> {
    const { idleMs } = this.#launch.waits;
    this.#sweepIn(idleMs / 10);
    for (const [key, { session, isBusy }] of this.#holders) {
      if (!session && !isBusy) this.#holders.delete(key);
    }
    const working = new Set<SessionHolder>();
    await Promise.all(
      this.all.map(async (holder) => {
        if (holder.isBusy || !(await holder.session?.hasBackgroundWork())) return;
        // The agent will speak when the work ends, so its idle time begins only then.
        holder.usedAt = performance.now();
        working.add(holder);
      }),
    );
    const idle = this.all.filter(
      (holder) => holder.session && !holder.isBusy && !working.has(holder),
    );
    for (const [rank, holder] of idle.sort((a, b) => b.usedAt - a.usedAt).entries()) {
      const canReopen =
        holder.session?.process.capabilities.loadSession || !holder.session?.conversation;
      const isOld = performance.now() - holder.usedAt >= idleMs;
      const isSurplus = canReopen ? isOld || rank >= MAX_IDLE : rank >= MAX_IDLE_UNLOADABLE;
      if (isSurplus || this.#retired) void holder.close();
    }
  }
}
