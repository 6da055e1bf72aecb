import type { GatewayEvent } from '../store/tasks.ts';

/** What a tool's event costs without its body. */
const TOOL_EVENT_CHARS = 200;

/** Counts a task's output as it is stored: a tool's body counts once, however often it is replaced. */
export class OutputMeter {
  total = 0;
  /** The size of each tool's input, output and diff. */
  readonly #bodies = new Map<string, number>();

  /** Counts an event, and returns its own size. */
  add(event: GatewayEvent): number {
    if (event.type !== 'tool') {
      const chars = ('text' in event && event.text?.length) || JSON.stringify(event).length;
      this.total += chars;
      return chars;
    }
    const { tool_id, title, input, output, diff } = event;
    let chars = TOOL_EVENT_CHARS;
    this.total += chars;
    for (const [at, part] of [title, input, output, diff && JSON.stringify(diff)].entries()) {
      if (part === undefined) continue;
      const key = `${at} ${tool_id}`;
      this.total += part.length - (this.#bodies.get(key) ?? 0);
      this.#bodies.set(key, part.length);
      chars += part.length;
    }
    return chars;
  }
}
