import type { Responder, ToolEvent } from '../agent.ts';
import type { ToolCalls } from './tool-calls.ts';
import type { Output } from './updates.ts';

/** Each event repeats a tool's output, so until the tool ends only this much of it is sent. */
const LIVE_CHARS = 4000;
const MAX_MESSAGE_IDS = 1000;

/** A tool that this reply shows. */
interface ShownTool {
  /** The last value that was sent of each field that agents repeat. */
  readonly sent: Pick<ToolEvent, 'title' | 'status' | 'kind' | 'input'>;
  /** The newest output, if it has not been sent whole. */
  unsent?: string;
}

/** Writes an agent's output into one reply. */
export class ReplyWriter {
  readonly #responder: Pick<Responder, 'emit' | 'keepMessageId'>;
  readonly #calls: ToolCalls;
  readonly #tools = new Map<string, ShownTool>();
  readonly #messageIds = new Set<string>();
  /** The message whose text is the last thing in the reply, if that has not ended its line. */
  #openMessage?: string;

  constructor(responder: Pick<Responder, 'emit' | 'keepMessageId'>, calls: ToolCalls) {
    this.#responder = responder;
    this.#calls = calls;
  }

  get openToolIds(): string[] {
    return [...this.#tools.keys()].filter((id) => this.#calls.isOpen(id));
  }

  shows(toolId: string): boolean {
    return this.#tools.has(toolId);
  }

  write(output: Output): void {
    if (output.type === 'tool') return this.writeTool(this.#calls.update(output.call));
    const { event, messageId } = output;
    // The first ids of a very long reply are enough to recognise it.
    if (messageId && !this.#messageIds.has(messageId) && this.#messageIds.size < MAX_MESSAGE_IDS) {
      this.#messageIds.add(messageId);
      this.#responder.keepMessageId(messageId);
    }
    if (event.type !== 'delta') {
      this.#openMessage = undefined;
      return this.#responder.emit(event);
    }
    if (!event.text) return;
    const isNext = messageId && this.#openMessage && messageId !== this.#openMessage;
    this.#responder.emit(isNext ? { ...event, text: `\n\n${event.text}` } : event);
    this.#openMessage = event.text.endsWith('\n') ? undefined : messageId;
  }

  writeTool(event: ToolEvent): void {
    const id = event.tool_id;
    const tool = this.#tools.get(id) ?? { sent: {} };
    if (!this.#tools.has(id)) this.#openMessage = undefined;
    this.#tools.set(id, tool);
    // The call may have begun in an earlier reply.
    const { title, kind } = this.#calls.get(id);
    const news = { ...event, title, kind };
    for (const field of ['title', 'status', 'kind', 'input'] as const) {
      if (news[field] === tool.sent[field]) news[field] = undefined;
      else if (news[field] !== undefined) Object.assign(tool.sent, { [field]: news[field] });
    }
    if (!this.#calls.isOpen(id)) {
      news.output ??= tool.unsent;
      tool.unsent = tool.sent.input = undefined;
    } else if (news.output !== undefined) {
      tool.unsent = news.output.length > LIVE_CHARS ? news.output : undefined;
      if (tool.unsent) news.output = `…${tool.unsent.slice(-LIVE_CHARS)}`.toWellFormed();
    }
    const { type, tool_id, ...fields } = news;
    if (Object.values(fields).some((value) => value !== undefined)) this.#responder.emit(news);
  }

  /** Sends, whole, the output of tools that have not ended. Call it before the reply ends. */
  flush(): void {
    for (const [id, tool] of this.#tools) {
      if (tool.unsent) this.#responder.emit({ type: 'tool', tool_id: id, output: tool.unsent });
      tool.unsent = undefined;
    }
  }
}
