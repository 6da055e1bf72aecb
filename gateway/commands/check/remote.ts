import { EventSourceParserStream } from 'eventsource-parser/stream';
import * as z from 'zod/mini';
import { decodeJson } from '../../../src/protocol/lenient.ts';
import { sortEvent, type SortedEvent } from '../../../src/protocol/sse.ts';
import { expect } from './probe.ts';

/** A method and a path, such as `GET agents`. */
export type Route = `${'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} ${string}`;

export interface Call {
  /** Text is sent as a plain file, and anything else as JSON. */
  readonly body?: object | string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly timeoutMs?: number;
}

/** The body of an error that is the server's own, and not a proxy's. */
export const Refusal = z.object({ error: z.string(), code: z.string(), trace_id: z.string() });

const TIMEOUT_MS = 30_000;

/** The server under test. Each method throws an error that says how an answer was wrong. */
export class Remote {
  readonly #base: string;
  readonly #token: string;
  readonly #signal?: AbortSignal;

  constructor(base: string, token: string, signal?: AbortSignal) {
    this.#base = base;
    this.#token = token;
    this.#signal = signal;
  }

  call(route: Route, { body, headers, timeoutMs = TIMEOUT_MS }: Call = {}): Promise<Response> {
    const [method, path] = route.split(' ');
    const type = typeof body === 'string' ? 'text/plain' : 'application/json';
    const timeout = AbortSignal.timeout(timeoutMs);
    return fetch(this.#base + path, {
      method,
      body: typeof body === 'object' ? JSON.stringify(body) : body,
      headers: {
        authorization: `Bearer ${this.#token}`,
        ...(body && { 'content-type': type }),
        ...headers,
      },
      // Following a redirect could hand the request to a server that the user did not name.
      redirect: 'manual',
      signal: this.#signal ? AbortSignal.any([timeout, this.#signal]) : timeout,
    });
  }

  /** The status of an answer, whose body is not read. */
  async status(route: Route, call?: Call): Promise<number> {
    const response = await this.call(route, call);
    await response.body?.cancel();
    return response.status;
  }

  async expectStatus(expected: number, route: Route, call?: Call): Promise<void> {
    const status = await this.status(route, call);
    expect(status === expected, `it answered ${status}, not ${expected}`);
  }

  /** The body of a successful answer. */
  async json<T>(schema: z.ZodMiniType<T>, route: Route, call?: Call): Promise<T> {
    const response = await successful(await this.call(route, call));
    const body: unknown = await response.json().catch(() => undefined);
    expect(body !== undefined, 'its answer is not JSON');
    const result = schema.safeParse(body);
    if (result.success) return result.data;
    const path = result.error.issues[0]?.path.join('.');
    throw new Error(path ? `\`${path}\` is missing or invalid` : 'its answer has the wrong shape');
  }

  /** The events of a stream. Leaving the loop closes it. */
  async *events(route: Route, call?: Call): AsyncGenerator<SortedEvent> {
    const { headers, body } = await successful(await this.call(route, call));
    const type = headers.get('content-type');
    expect(
      body && type?.startsWith('text/event-stream'),
      `it answered ${type}, not text/event-stream`,
    );
    const text = body.pipeThrough(new TextDecoderStream());
    for await (const event of text.pipeThrough(new EventSourceParserStream())) {
      yield sortEvent(event);
    }
  }
}

async function successful(response: Response): Promise<Response> {
  if (response.ok) return response;
  const location = response.headers.get('location');
  const reason = location ? `go to ${location}` : decodeJson(Refusal, await response.text())?.error;
  throw new Error(`it answered ${response.status}${reason ? ` (${reason})` : ''}`);
}
