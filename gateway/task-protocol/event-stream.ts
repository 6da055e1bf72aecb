import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { FastifyReply } from 'fastify';
import { isTerminal } from '../../src/protocol/task-events.ts';
import { HttpError } from '../errors.ts';
import type { Services } from '../services.ts';
import type { LoggedEvent } from '../store/events.ts';
import type { Store } from '../store/store.ts';
import type { StoredEvent, Task } from '../store/tasks.ts';
import { CompactView, fullView, type View } from './views.ts';

/** How much is written to one reader before the others have their turn. */
const TURN_CHARS = 256 * 1024;
/** What reading any event costs, counted as characters. */
const EVENT_CHARS = 500;

/** Answers a request with a task's events after its `Last-Event-ID`, as SSE, until the task ends. */
export function streamTask(
  reply: FastifyReply,
  task: Task,
  viewName: string | undefined,
  services: Services,
): void {
  const { store, authenticator } = services;
  const { request } = reply;
  const compact = viewName === 'compact';
  if (!compact && task.expired && task.fingerprint !== null) {
    throw new HttpError(410, 'expired', 'The events of this task have expired');
  }
  const caller = authenticator.requireCaller(request);
  const from = Number(/^\d+$/.exec(String(request.headers['last-event-id']))?.[0] ?? 0);

  const response = reply.hijack().raw;
  response.writeHead(200, {
    ...(reply.getHeaders() as OutgoingHttpHeaders),
    'content-type': 'text/event-stream',
    'cache-control': 'no-store, no-transform',
    'x-accel-buffering': 'no',
    'x-task-id': task.id,
  });
  response.flushHeaders();
  if (response.destroyed) return;
  const stopWatching = authenticator.onRevoked(caller, () => response.destroy());
  response.on('close', stopWatching);
  response.on('error', (error) => request.log.error({ err: error }, 'Cannot stream a task'));
  const view = compact ? new CompactView(store, task) : fullView(store, task);
  new EventStream(response, task, resumePoint(store, task, from), view, services).pump();
}

function resumePoint({ events }: Store, task: Task, cursor: number): number {
  const last = events.lastId(task);
  // A finished task always sends its last event, or the client would wait for it for ever.
  if (task.endedAt !== null && cursor >= last) return last - 1;
  const mayLackEvents = task.expired || task.fingerprint === null;
  // An unknown cursor is from a run that a restored backup has undone. The `ack` clears its text.
  return mayLackEvents || events.has(task, cursor) ? Math.min(cursor, last) : 0;
}

/** Nothing is buffered for a slow reader: when it is ready again, it goes on from the store. */
class EventStream {
  readonly #response: ServerResponse;
  readonly #task: Task;
  readonly #view: View;
  readonly #services: Services;
  readonly #heartbeat: NodeJS.Timeout;
  #cursor: number;
  #nextTurn?: NodeJS.Immediate;

  constructor(
    response: ServerResponse,
    task: Task,
    cursor: number,
    view: View,
    services: Services,
  ) {
    this.#response = response;
    this.#task = task;
    this.#cursor = cursor;
    this.#view = view;
    this.#services = services;
    const beat = (): unknown => this.#ready && response.write(':\n\n');
    this.#heartbeat = setInterval(beat, services.heartbeatMs);
    const unfollow = services.eventLog.follow(task, (events) => this.pump(events));
    // A socket that takes everything drains within the same turn, so the next one is waited for.
    response.on('drain', () => this.#pumpLater());
    response.on('close', () => {
      clearInterval(this.#heartbeat);
      clearImmediate(this.#nextTurn);
      unfollow();
    });
  }

  /** Writes one turn of what the reader lacks. If that is just the `committed` events, it reads no store. */
  pump(committed?: readonly LoggedEvent[]): void {
    if (!this.#ready) return;
    try {
      const keepsUp = committed?.[0]?.id === this.#cursor + 1;
      this.#writeTurn(
        keepsUp ? committed : this.#services.store.events.after(this.#task, this.#cursor),
      );
    } catch (error) {
      // This may run inside another request's commit, which must not fail for it.
      this.#response.emit('error', error);
      this.#response.destroy();
    }
  }

  get #ready(): boolean {
    const { writableNeedDrain, writableEnded, destroyed } = this.#response;
    return !writableNeedDrain && !writableEnded && !destroyed;
  }

  #writeTurn(events: Iterable<LoggedEvent>): void {
    let chunk = '';
    let cost = 0;
    for (const event of events) {
      this.#cursor = event.id;
      chunk += framesOf(this.#view.take(event));
      if (isTerminal(event.type)) return void this.#response.end(chunk);
      cost += event.data.length + EVENT_CHARS;
      if (chunk.length + cost < TURN_CHARS) continue;
      this.#write(chunk);
      return this.#pumpLater();
    }
    this.#write(chunk + framesOf(this.#view.flush()));
  }

  #write(chunk: string): void {
    if (!chunk) return;
    this.#response.write(chunk);
    this.#heartbeat.refresh();
  }

  #pumpLater(): void {
    clearImmediate(this.#nextTurn);
    this.#nextTurn = setImmediate(() => this.pump());
  }
}

function framesOf(events: readonly StoredEvent[]): string {
  return events
    .map(({ id, type, data }) => `id: ${id}\nevent: ${type}\ndata: ${data}\n\n`)
    .join('');
}
