import { EventSourceParserStream } from 'eventsource-parser/stream';
import { on, once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { WebSocket } from 'ws';

export interface Event {
  id: number;
  type: string;
  data: any;
}

/** Waits for a condition. */
export async function until(condition: () => unknown): Promise<void> {
  for (const began = Date.now(); !(await condition()); await setTimeout(5)) {
    if (Date.now() - began > 30_000) throw new Error(`Never held: ${condition}`);
  }
}

/** Speaks both protocols to a gateway, over real sockets. */
export class Client {
  readonly url: string;
  readonly token: string;

  constructor(url: string, token: string) {
    this.url = url;
    this.token = token;
  }

  fetch(path: string, body?: object, init: RequestInit = {}): Promise<Response> {
    const headers = {
      authorization: `Bearer ${this.token}`,
      ...(body && { 'content-type': 'application/json' }),
      ...init.headers,
    };
    return fetch(this.url + path, {
      method: body ? 'POST' : 'GET',
      body: JSON.stringify(body),
      ...init,
      headers,
    });
  }

  async json(path: string, body?: object): Promise<any> {
    return (await this.fetch(path, body)).json();
  }

  /** The status and the code of a refusal. */
  async refusal(path: string, body?: object, init?: RequestInit): Promise<[number, unknown]> {
    const response = await this.fetch(path, body, init);
    return [response.status, ((await response.json()) as any).code];
  }

  upload(id: string, name: string, type: string, body: string | Buffer): Promise<Response> {
    return this.fetch(`attachments/${id}?name=${encodeURIComponent(name)}`, undefined, {
      method: 'PUT',
      body,
      headers: { 'content-type': type },
    });
  }

  /** Sends a request with another method than GET or POST. */
  async call(method: string, path: string, body?: object): Promise<any> {
    return (await this.fetch(path, body, { method })).json();
  }

  /** A conversation's row in the list. */
  async row(id: string): Promise<any> {
    return (await this.json('conversations')).conversations.find((row: any) => row.id === id);
  }

  /** A conversation's newest tasks. */
  async tasks(id: string): Promise<any[]> {
    return (await this.json(`conversations/${id}/tasks`)).tasks;
  }

  /** Submits or attaches. `until` reads up to the next event of a type, and by default to the end. */
  open(message: object, cursor?: number) {
    return this.#stream('message', message, cursor);
  }

  /** Attaches by a task's id. */
  follow(taskId: string, view = 'compact', cursor?: number) {
    return this.#stream(`tasks/${taskId}/events?view=${view}`, undefined, cursor);
  }

  /** All of a finished task's events after a cursor. */
  async events(taskId: string, view = 'compact', cursor?: number): Promise<Event[]> {
    const stream = await this.follow(taskId, view, cursor);
    await stream.until();
    return stream.events;
  }

  async #stream(path: string, body?: object, cursor?: number) {
    const response = await this.fetch(path, body, {
      headers: cursor === undefined ? {} : { 'last-event-id': `${cursor}` },
    });
    if (!response.ok) throw new Error(await response.text());
    const reader = response
      .body!.pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream())
      .getReader();
    const events: Event[] = [];
    return {
      taskId: response.headers.get('x-task-id')!,
      events,
      close: () => reader.cancel(),
      async until(type?: string): Promise<Event> {
        for (let read = await reader.read(); !read.done; read = await reader.read()) {
          events.push({
            id: Number(read.value.id),
            type: read.value.event!,
            data: JSON.parse(read.value.data),
          });
          if (read.value.event === type) break;
        }
        return events.at(-1)!;
      },
    };
  }

  /** Runs a task to its end, and returns its last event's data. */
  async run(message: object): Promise<any> {
    return (await (await this.open(message)).until()).data;
  }

  async socket() {
    const socket = new WebSocket(`${this.url}api/ws/stream`);
    const frames = on(socket, 'message');
    const closed = once(socket, 'close').then(([code]) => code);
    await once(socket, 'open');
    const send = (frame: object) => socket.send(JSON.stringify(frame));
    send({ type: 'auth', token: this.token, client: 'android' });
    const seen: any[] = [];
    return {
      send,
      closed,
      seen,
      raw: socket,
      /** The `data` of the next frame of a type. */
      async until(type: string): Promise<any> {
        do seen.push(JSON.parse((await frames.next()).value[0]));
        while (seen.at(-1).type !== type);
        return seen.at(-1).data;
      },
    };
  }
}
