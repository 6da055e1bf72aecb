import { setImmediate } from 'node:timers/promises';
import type { Ask, Tool } from '../../src/protocol/task-events.ts';
import { SLICE_MS } from '../pacer.ts';
import type { Services } from '../services.ts';
import { parseEvent, type GatewayEvent, type Task } from '../store/tasks.ts';
import type { Run } from '../tasks/run.ts';

/** An event that has a place in a reply. */
export type Part = Extract<
  GatewayEvent,
  { type: 'delta' | 'thinking' | 'tool' | 'plan' | 'ask' | 'ask_done' | 'notice' }
>;

/** A running task's transcript is kept, so that each snapshot reads only what is new. */
const kept = new WeakMap<Run, Transcript>();

/** A task's reply so far: its text joined, and each tool and the plan once, in the compact view. */
export class Transcript {
  readonly parts: Part[] = [];
  readonly openAsks = new Map<string, Ask>();
  text = '';
  readonly #services: Services;
  readonly #task: Task;
  /** Where each tool is in `parts`. */
  readonly #toolPlaces = new Map<string, number>();
  #planPlace?: number;
  #cursor = 0;

  private constructor(services: Services, task: Task) {
    this.#services = services;
    this.#task = task;
  }

  /** A task's transcript, which may be behind until `advance` says otherwise. */
  static of(services: Services, task: Task): Transcript {
    const run = services.scheduler.runOf(task);
    const transcript = (run && kept.get(run)) ?? new Transcript(services, task);
    if (run) kept.set(run, transcript);
    return transcript;
  }

  /** A task's transcript, with all that has been committed. */
  static async read(services: Services, task: Task): Promise<Transcript> {
    const transcript = Transcript.of(services, task);
    while (!transcript.advance()) await setImmediate();
    return transcript;
  }

  get tools(): Tool[] {
    return this.parts.filter((part) => part.type === 'tool');
  }

  /** Reads on for one slice of time. Returns whether it has reached the end of the log. */
  advance(): boolean {
    const deadline = performance.now() + SLICE_MS;
    for (const stored of this.#services.store.events.after(this.#task, this.#cursor)) {
      this.#add(parseEvent(stored));
      this.#cursor = stored.id;
      if (performance.now() > deadline) return false;
    }
    return true;
  }

  #add(event: GatewayEvent): void {
    const last = this.parts.at(-1);
    switch (event.type) {
      case 'delta':
      case 'thinking':
        if (event.type === 'delta') this.text += event.text;
        if (last?.type === event.type) last.text += event.text;
        else this.parts.push(event);
        return;
      case 'tool': {
        const place = this.#toolPlaces.get(event.tool_id) ?? this.parts.length;
        this.#toolPlaces.set(event.tool_id, place);
        this.parts[place] = event;
        return;
      }
      case 'plan':
        this.parts[(this.#planPlace ??= this.parts.length)] = event;
        return;
      case 'ask':
        this.openAsks.set(event.ask_id, event);
        return void this.parts.push(event);
      case 'ask_done':
        this.openAsks.delete(event.ask_id);
        return void this.parts.push(event);
      case 'notice':
        return void this.parts.push(event);
      default:
        return;
    }
  }
}
