import { isTerminal } from '../../src/protocol/task-events.ts';
import type { Services } from '../services.ts';
import type { Conversation } from '../store/conversations.ts';
import { parseEvent, type GatewayEvent, type StoredEvent, type Task } from '../store/tasks.ts';
import { askFrame, closingFrame } from './asks.ts';
import { framesOf, toolFrames, type Frame } from './frames.ts';
import { Presenter, userMessageId } from './presenter.ts';

export type SocketWriter = (text: string) => void;

/** Serialises a frame, with its session and its execution. */
export function encode(
  [type, data]: Frame,
  sessionId: number | null = null,
  executionId?: string,
): string {
  return JSON.stringify({ type, sessionId, data: { executionId, ...data } });
}

/** Tells all of a user's sockets what that user's tasks do, whichever protocol started them. */
export class Broadcaster {
  readonly #services: Services;
  readonly #presenter: Presenter;
  readonly #writers = new Map<string, Set<SocketWriter>>();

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

  /** The frames that bring a new subscriber up to date with a session. */
  snapshot({ id }: Conversation): string[] {
    const task = this.#services.store.tasks.current(id);
    const events = task?.endedAt === null ? this.#presenter.events(task) : undefined;
    const text = events?.flatMap((event) => (event.type === 'delta' ? event.text : [])).join('');
    const closed = new Set(events?.map((event) => event.type === 'ask_done' && event.ask_id));
    const replay = (events ?? []).flatMap((event): Frame[] => {
      if (event.type === 'ask') return closed.has(event.ask_id) ? [] : [askFrame(event)];
      return event.type === 'tool' ? toolFrames(event) : [];
    });
    const frames: Frame[] = [
      ['session_snapshot', { phase: this.#presenter.phase(task), text }],
      ...replay,
    ];
    return frames.map((frame) => encode(frame, id, task?.requestId));
  }

  /** The frame that closed one of a session's asks, if it has closed. */
  askClosingFrames({ id }: Conversation, askId: string): string[] {
    const { tasks, events } = this.#services.store;
    for (const task of tasks.before(id, Number.MAX_SAFE_INTEGER)) {
      const done = events.ask(task, 'ask_done', askId);
      if (!done) continue;
      return [encode(closingFrame(events.ask(task, 'ask', askId), done), id, task.requestId)];
    }
    return [];
  }

  /** The acknowledgement of a task's message. */
  savedFrame(task: Task): Frame {
    const { text: content } = this.#services.store.tasks.content(task);
    const saved = { messageId: userMessageId(task), tempEventId: task.requestId, content };
    return ['user_message_saved', saved];
  }

  #publish(task: Task, events: readonly StoredEvent[]): void {
    const writers = this.#writers.get(task.user);
    const { conversationId } = task;
    if (!writers?.size || conversationId === null) return;
    const frames = events.flatMap((event) =>
      this.#frames(
        task,
        conversationId,
        parseEvent(this.#services.store.events.inFullView(task, event)),
      ),
    );
    for (const frame of frames) {
      const text = encode(frame, conversationId, task.requestId);
      for (const writer of writers) writer(text);
    }
  }

  #frames(task: Task, sessionId: number, event: GatewayEvent): Frame[] {
    const frames = framesOf(event, (id) => this.#services.store.events.ask(task, 'ask', id));
    if (event.type !== 'ack' && event.type !== 'typing' && !isTerminal(event.type)) return frames;

    const queue: Frame = ['queue_updated', { queue: this.#presenter.queue(sessionId) }];
    // A task that waits behind another must not change the session's status, only its queue.
    const behind = this.#services.store.tasks.queueOf(sessionId).some(({ seq }) => seq < task.seq);
    if (behind) return [queue];
    if (event.type === 'ack') return [this.savedFrame(task)];
    return event.type === 'typing' ? [queue, ...frames] : frames;
  }
}
