import { createServer, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { listen, type Listening } from './loopback.ts';
import type { TestAgent } from './test-agent.ts';

/** The one token that a bare server accepts. */
export const BARE_TOKEN = 'bare-Token_1';

interface BareTask {
  readonly events: string[];
  readonly readers: Set<ServerResponse>;
  ended: boolean;
}

/**
 * The least that the task protocol asks of a server: `POST /message`, deduplicated by request id.
 * It sends no cursors, so a reconnect gets everything again, and its `end` has no text.
 */
export function serveBare(agent: TestAgent): Promise<Listening> {
  const tasks = new Map<string, BareTask>();

  function start(requestId: string, text: string): BareTask {
    const task: BareTask = { events: [], readers: new Set(), ended: false };
    const emit = (type: string, data: object = {}) => {
      const event = `event: ${type}\ndata: ${JSON.stringify(data)}\n\n`;
      task.events.push(event);
      task.ended = type === 'end' || type === 'error';
      for (const reader of task.readers) {
        if (task.ended) reader.end(event);
        else reader.write(event);
      }
    };
    tasks.set(requestId, task);
    emit('ack', { task_id: `task-${tasks.size}` });
    emit('typing');
    agent.begin(text, {
      say: (piece) => emit('delta', { text: piece }),
      finish: () => emit('end'),
      fail: (error) => emit('error', { error }),
    });
    return task;
  }

  const server = createServer(async (request, response) => {
    response.setHeader('access-control-allow-origin', '*');
    response.setHeader('access-control-allow-headers', 'authorization, *');
    if (request.method === 'OPTIONS') return void response.writeHead(204).end();
    if (`${request.method} ${request.url}` !== 'POST /message') {
      return void response.writeHead(404).end();
    }
    if (request.headers.authorization !== `Bearer ${BARE_TOKEN}`) {
      return void response.writeHead(401).end();
    }
    const body = (await json(request).catch(() => ({}))) as { request_id?: string; text?: string };
    if (!body.request_id || !body.text) return void response.writeHead(400).end();

    const task = tasks.get(body.request_id) ?? start(body.request_id, body.text);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(task.events.join(''));
    if (task.ended) return void response.end();
    task.readers.add(response);
    response.on('close', () => task.readers.delete(response));
  });
  return listen(server);
}
