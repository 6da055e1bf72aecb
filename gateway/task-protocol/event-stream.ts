import type { ServerResponse } from 'node:http';
import { isTerminal } from '../../src/protocol/task-events.ts';
import type { Services } from '../services.ts';
import type { StoredEvent, Task } from '../store/tasks.ts';

const CHUNK_CHARS = 64 * 1024;

/**
 * Writes a task's events after `from` as SSE, until the task ends. Nothing is buffered for a slow
 * reader: once it has caught up, what it missed is read from the store.
 */
export function streamEvents(
  response: ServerResponse,
  task: Task,
  from: number,
  { store, eventLog, heartbeatMs }: Services,
): void {
  const last = store.tasks.lastEventId(task);
  // A finished task always sends its last event, or the client would wait for it for ever.
  let cursor = Math.min(from, task.endedAt === null ? last : last - 1);
  const ready = (): boolean => !response.writableNeedDrain && !response.writableEnded;

  const send = (events: Iterable<StoredEvent>): void => {
    let chunk = '';
    for (const { id, type, data } of events) {
      chunk += `id: ${id}\nevent: ${type}\ndata: ${data}\n\n`;
      cursor = id;
      if (isTerminal(type)) return void response.end(chunk);
      if (chunk.length < CHUNK_CHARS) continue;
      if (!response.write(chunk)) return;
      chunk = '';
    }
    if (chunk) response.write(chunk);
    heartbeat.refresh();
  };
  const catchUp = (): void => {
    if (ready()) send(store.tasks.eventsAfter(task, cursor));
  };

  const heartbeat = setInterval(() => ready() && response.write(':\n\n'), heartbeatMs);
  const unfollow = eventLog.follow(task, (events) => {
    if (ready() && events[0]?.id === cursor + 1) send(events);
    else catchUp();
  });
  response.on('drain', catchUp).on('close', () => {
    clearInterval(heartbeat);
    unfollow();
  });
  catchUp();
}
