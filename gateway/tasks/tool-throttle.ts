import type { ToolEvent } from '../agents/agent.ts';

const INTERVAL_MS = 500;

/** A tool that was logged within the last interval. */
interface Recent {
  readonly timer: NodeJS.Timeout;
  readonly ended: boolean;
  /** The updates since then, merged. */
  held?: ToolEvent;
}

const hasEnded = ({ status }: ToolEvent): boolean => status === 'done' || status === 'failed';

/** Passes on at most two updates a second for each tool. Its start and its end pass at once. */
export class ToolThrottle {
  readonly #pass: (update: ToolEvent) => void;
  readonly #recent = new Map<string, Recent>();
  /** The tools that have an update held back. */
  readonly #holding = new Set<string>();

  constructor(pass: (update: ToolEvent) => void) {
    this.#pass = pass;
  }

  push(update: ToolEvent): void {
    const recent = this.#recent.get(update.tool_id);
    if (!recent) return this.#release(update, false);
    const changes = Object.entries(update).filter(([, value]) => value !== undefined);
    recent.held = { ...recent.held, ...Object.fromEntries(changes) } as ToolEvent;
    this.#holding.add(update.tool_id);
    if (hasEnded(update) && !recent.ended) this.#release(recent.held, true);
  }

  /** Passes on every update that is held back. */
  flush(): void {
    for (const id of this.#holding) {
      const recent = this.#recent.get(id);
      if (recent?.held) this.#release(recent.held, recent.ended);
    }
  }

  #release(update: ToolEvent, ended: boolean): void {
    const id = update.tool_id;
    clearTimeout(this.#recent.get(id)?.timer);
    const timer = setTimeout(() => this.#endInterval(id), INTERVAL_MS).unref();
    this.#recent.set(id, { timer, ended: ended || hasEnded(update) });
    this.#holding.delete(id);
    this.#pass(update);
  }

  #endInterval(id: string): void {
    const held = this.#recent.get(id)?.held;
    if (held) this.#release(held, false);
    else this.#recent.delete(id);
  }
}
