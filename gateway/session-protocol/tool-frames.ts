import type { Tool } from '../../src/protocol/task-events.ts';
import type { Events } from '../store/events.ts';
import type { Task } from '../store/tasks.ts';
import type { Frame } from './frames.ts';
import { hasEnded, sizeOf, withBody, withoutBody } from './tools.ts';

/** The characters of bodies that may go at once. As many again may go as bare cards. */
const BURST_CHARS = 128 * 1024;
/** How fast that allowance returns: an eighth of a 4 Mbit/s link. */
const CHARS_PER_MS = 64;
/** About what a frame's session, execution and field names add to it. */
const ENVELOPE_CHARS = 90;

/**
 * Turns one task's tool events into frames, within an allowance. An app sends Stop only after a
 * fresh snapshot, which queues behind these frames, so they must never fill a slow link. Past the
 * allowance bodies are left out, and then new tools too. The history has those when the task ends.
 */
export class ToolFrames {
  readonly #events: Events;
  readonly #task: Task;
  readonly #now: () => number;
  /** The title that each unfinished tool was last sent with. */
  readonly #sentTitles = new Map<string, string | undefined>();
  #room = BURST_CHARS;
  #refilledAt: number;

  constructor(events: Events, task: Task, now = (): number => performance.now()) {
    this.#events = events;
    this.#task = task;
    this.#now = now;
    this.#refilledAt = now();
  }

  of(tool: Tool): Frame[] {
    this.#refill();
    const { tool_id: id, title } = tool;
    const shown = this.#sentTitles.has(id);
    // The protocol has no frame for a running tool's output.
    if (shown && !hasEnded(tool) && this.#sentTitles.get(id) === title) return [];
    if (!shown && this.#room < -BURST_CHARS) return [];
    if (hasEnded(tool)) this.#sentTitles.delete(id);
    else this.#sentTitles.set(id, title);

    const whole = withBody(this.#events, this.#task, tool, this.#room);
    const frames = framesOfTool(whole ?? withoutBody(tool));
    this.#room -= sizeOf(frames) + frames.length * ENVELOPE_CHARS;
    return frames;
  }

  #refill(): void {
    const now = this.#now();
    this.#room = Math.min(BURST_CHARS, this.#room + (now - this.#refilledAt) * CHARS_PER_MS);
    this.#refilledAt = now;
  }
}

function framesOfTool(tool: Tool): Frame[] {
  const call = { tool_call_id: tool.tool_id, tool_name: tool.title };
  const frames: Frame[] = [['tool_call_start', { ...call, arguments: tool.input }]];
  for (const { path, old_text, new_text } of tool.diff ?? []) {
    const sides = { before_content: old_text, after_content: new_text };
    frames.push(['file_change', { ...call, path, ...sides }]);
  }
  if (hasEnded(tool)) {
    const status = tool.status === 'done' ? 'success' : 'error';
    const result = { result: tool.output, status, result_truncated: tool.truncated };
    frames.push(['tool_call_result', { ...call, ...result }]);
  }
  return frames;
}
