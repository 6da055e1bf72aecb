import { isTerminal } from '../../src/protocol/task-events.ts';
import type { Services } from '../services.ts';
import { parseEvent, type GatewayEvent, type StoredEvent, type Task } from '../store/tasks.ts';
import { encode, framesOf, type Frame } from './frames.ts';
import { Presenter } from './presenter.ts';
import { savedFrame } from './replies.ts';
import { ToolFrames } from './tool-frames.ts';

export type SocketWriter = (text: string) => void;

/** Tells all of a user's sockets what that user's tasks do, whichever protocol started them. */
export class Broadcaster {
  readonly #services: Services;
  readonly #presenter: Presenter;
  readonly #writers = new Map<string, Set<SocketWriter>>();
  /** By the `seq` of a running task. */
  readonly #toolFrames = new Map<number, ToolFrames>();

  constructor(services: Services) {
    this.#services = services;
    this.#presenter = new Presenter(services);
    services.eventLog.on('committed', (task, events) => this.#publish(task, events));
  }

  /** Adds one of a user's sockets. Returns a function that removes it. */
  join(user: string, writer: SocketWriter): () => void {
    const writers = this.#writers.get(user) ?? new Set();
    this.#writers.set(user, writers.add(writer));
    return () => void writers.delete(writer);
  }

  #publish(task: Task, events: readonly StoredEvent[]): void {
    const writers = this.#writers.get(task.user);
    const { conversationId } = task;
    if (writers?.size && conversationId !== null) {
      const frames = events.flatMap((event) =>
        this.#frames(task, conversationId, parseEvent(event)),
      );
      for (const frame of frames) {
        const text = encode(frame, conversationId, task.requestId);
        for (const writer of writers) writer(text);
      }
    }
    if (isTerminal(events.at(-1)?.type ?? '')) this.#toolFrames.delete(task.seq);
  }

  #frames(task: Task, sessionId: number, event: GatewayEvent): Frame[] {
    const { events, tasks, conversations } = this.#services.store;
    if (event.type === 'tool') return this.#toolFramesOf(task).of(event);
    const frames = framesOf(event, (id) => events.ask(task, 'ask', id));
    if (event.type !== 'ack' && event.type !== 'typing' && !isTerminal(event.type)) return frames;

    // Of a deleted session, an app needs to hear only that its run is over.
    if (!conversations.byId(sessionId)) return tasks.reread(task).started ? frames : [];
    const queue: Frame = ['queue_updated', { queue: this.#presenter.queue(sessionId) }];
    // A task that waits behind another, or steers it, changes only the session's queue.
    const behind = tasks.queueOf(sessionId).some(({ seq }) => seq < task.seq);
    if (behind) return [queue];
    if (event.type === 'ack') return [savedFrame(this.#services, task)];
    return event.type === 'typing' ? [queue, ...frames] : frames;
  }

  #toolFramesOf(task: Task): ToolFrames {
    const frames =
      this.#toolFrames.get(task.seq) ?? new ToolFrames(this.#services.store.events, task);
    this.#toolFrames.set(task.seq, frames);
    return frames;
  }
}
