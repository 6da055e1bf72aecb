import { setImmediate } from 'node:timers/promises';
import type { Services } from '../services.ts';
import type { Conversation } from '../store/conversations.ts';
import type { Task } from '../store/tasks.ts';
import { askFrame } from './asks.ts';
import { encode, type Frame } from './frames.ts';
import { Presenter } from './presenter.ts';
import { ToolFrames } from './tool-frames.ts';
import { Transcript } from './transcript.ts';

/** How many of a running task's tools a new subscriber is shown. */
const REPLAYED_TOOLS = 50;

/** Brings one socket up to date with the sessions that it subscribes to. */
export class Snapshots {
  readonly #services: Services;
  readonly #write: (text: string) => void;
  /** An app subscribes again after each answer and before each Stop, but needs the tools only once. */
  readonly #replayed = new WeakSet<Transcript>();

  constructor(services: Services, write: (text: string) => void) {
    this.#services = services;
    this.#write = write;
  }

  async send({ id }: Conversation): Promise<void> {
    for (; ; await setImmediate()) {
      const task = this.#services.store.tasks.current(id);
      const transcript = task?.endedAt === null ? Transcript.of(this.#services, task) : undefined;
      if (transcript && !transcript.advance()) continue;
      // Nothing is awaited from here on, so no live frame can fall between the reading and these.
      const phase = new Presenter(this.#services).phase(task);
      const replay = task && transcript ? this.#replay(task, transcript) : [];
      const frames: Frame[] = [['session_snapshot', { phase, text: transcript?.text }], ...replay];
      for (const frame of frames) this.#write(encode(frame, id, task?.requestId));
      return;
    }
  }

  #replay(task: Task, transcript: Transcript): Frame[] {
    const asks = [...transcript.openAsks.values()].map(askFrame);
    if (this.#replayed.has(transcript)) return asks;
    this.#replayed.add(transcript);
    const toolFrames = new ToolFrames(this.#services.store.events, task);
    // The newest tools get the allowance first.
    const newestFirst = transcript.tools.slice(-REPLAYED_TOOLS).reverse();
    const tools = newestFirst.map((tool) => toolFrames.of(tool)).reverse();
    return [...tools.flat(), ...asks];
  }
}
