import { createServer, request, STATUS_CODES } from 'node:http';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { buffer, json } from 'node:stream/consumers';
import { WebSocket, WebSocketServer } from 'ws';
import { answerOf, Injection, isAnswerFault } from './faults.ts';
import type { AnswerFault, Fault, StreamFault } from './faults.ts';
import { listen, type Listening } from './loopback.ts';
import { Relay } from './relay.ts';

export interface ProxyOptions {
  /** Serves the server under this path, such as `/agents/home`, and nothing outside it. */
  readonly prefix?: string;
  /** Refuses every request without these, as an access gateway does. */
  readonly requiredHeaders?: Readonly<Record<string, string>>;
  /** Leaves these out of the server's `/info`, as if it were older. */
  readonly hiddenFeatures?: readonly string[];
}

/** Makes the gateway look like one from before it kept conversations. */
export const OLDER_GATEWAY: ProxyOptions = { hiddenFeatures: ['conversations'] };

/** One thing that a client asked. */
export interface Exchange {
  /** What faults are matched on: `POST /message`, `WS /api/ws/stream` or `FRAME subscribe`. */
  readonly line: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: string;
  /** The faults that it met. */
  readonly faults: readonly Fault[];
  /** The events that have come back on its connection. */
  readonly events: readonly string[];
}

const REFUSED: AnswerFault = { kind: 'status', status: 403, body: 'Access denied' };
const NOT_FOUND: AnswerFault = { kind: 'status', status: 404, body: 'Not found' };
const BAD_GATEWAY: AnswerFault = { kind: 'status', status: 502, body: 'Bad gateway' };

/**
 * A reverse proxy for HTTP, SSE and WebSockets that goes wrong on demand. The app's own files and
 * CORS preflights always pass: a phone has the first on board, and never sends the second.
 */
export class FaultyProxy {
  /** Every request and client frame, oldest first. */
  readonly log: Exchange[] = [];
  readonly #upstream: () => string;
  readonly #options: ProxyOptions;
  readonly #injections: Injection[] = [];
  readonly #open = new Map<Relay, string>();
  readonly #sockets = new WebSocketServer({ noServer: true });
  #listening!: Listening;

  private constructor(upstream: () => string, options: ProxyOptions) {
    this.#upstream = upstream;
    this.#options = options;
  }

  /** `upstream` is asked each time, because a restarted server has a new port. */
  static async start(upstream: () => string, options: ProxyOptions = {}): Promise<FaultyProxy> {
    const proxy = new FaultyProxy(upstream, options);
    const server = createServer((incoming, response) => {
      buffer(incoming).then(
        (body) => proxy.#forward(incoming, body, response),
        () => response.destroy(),
      );
    });
    server.on('upgrade', (incoming, _socket, head) => proxy.#upgrade(incoming, head));
    proxy.#listening = await listen(server);
    return proxy;
  }

  /** The server's base URL as clients see it, ending in a slash. */
  get url(): string {
    return new URL(`${this.#options.prefix ?? ''}/`, this.#listening.url).href;
  }

  /** The logged exchanges whose line matches. */
  requests(on: RegExp): Exchange[] {
    return this.log.filter(({ line }) => on.test(line));
  }

  /** How many matching connections are open now. */
  openCount(on: RegExp): number {
    return [...this.#open.values()].filter((line) => on.test(line)).length;
  }

  /** Applies a fault to the next `times` requests that match `on`: by default all, until lifted. */
  inject(fault: Fault, { on, times }: { on?: RegExp; times?: number } = {}): Injection {
    const injection = new Injection(fault, on, times);
    this.#injections.push(injection);
    return injection;
  }

  /** Applies a fault to the matching connections that are open now. */
  strike(fault: StreamFault, { on }: { on?: RegExp } = {}): Injection {
    const injection = this.inject(fault, { on });
    this.#injections.pop();
    for (const [relay, line] of this.#open) if (injection.take(line)) relay.afflict(injection);
    return injection;
  }

  /** Resets every open connection. */
  cut(): void {
    for (const relay of this.#open.keys()) relay.reset();
  }

  /** Takes the network down: resets every connection, and every new one until this is lifted. */
  down(): Injection {
    this.cut();
    return this.inject({ kind: 'lose-request' });
  }

  /** Lifts every injected fault. */
  heal(): void {
    for (const injection of this.#injections.splice(0)) injection.lift();
  }

  /** The log as text, for a failure's report. */
  describe(): string {
    return this.log
      .map(({ line, body, faults, events }) =>
        [`${line} ${body.slice(0, 200)} ${faults.map(({ kind }) => `[${kind}]`).join('')}`]
          .concat(
            line.startsWith('FRAME') ? [] : events.map((event) => `    ${event.slice(0, 200)}`),
          )
          .map((text) => text.replaceAll('\n', ' '))
          .join('\n'),
      )
      .join('\n');
  }

  close(): Promise<void> {
    return this.#listening.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** The path that the server sees, if the request is under the prefix. */
  #pathOf({ url = '' }: IncomingMessage): string | undefined {
    const { prefix = '' } = this.#options;
    return url.startsWith(`${prefix}/`) ? url.slice(prefix.length) : undefined;
  }

  /** Logs a request and applies its faults. Returns how it ends, unless it goes on to the server. */
  #admit(
    line: string,
    headers: IncomingHttpHeaders,
    body: string,
    relay: Relay,
  ): AnswerFault | 'lost' | undefined {
    const met = this.#injections.filter((injection) => injection.take(line));
    const faults = met.map(({ fault }) => fault);
    this.log.push({ line, headers, body, faults, events: relay.events });
    if (faults.some(({ kind }) => kind === 'lose-request')) {
      relay.reset();
      return 'lost';
    }
    for (const injection of met) relay.afflict(injection);
    const required = Object.entries(this.#options.requiredHeaders ?? {});
    const allowed = required.every(([name, value]) => headers[name.toLowerCase()] === value);
    return allowed ? faults.find(isAnswerFault) : REFUSED;
  }

  #forward(incoming: IncomingMessage, body: Buffer, response: ServerResponse): void {
    const { method, headers, socket } = incoming;
    // Chromium repeats a request that fails on a reused connection, which would hide the fault.
    response.shouldKeepAlive = false;
    const answer = (fault: AnswerFault) => {
      const { status, headers, body } = answerOf(fault);
      response.writeHead(status, headers).end(body);
    };
    const path = this.#pathOf(incoming);
    if (path === undefined) return answer(NOT_FOUND);

    const relay = new Relay({
      write: (piece) => response.write(piece),
      end: () => response.end(),
      reset: () => reset(socket),
    });
    if (method !== 'OPTIONS' && !(method === 'GET' && /^\/(\?|$)|^[^?]*\.\w+(\?|$)/.test(path))) {
      const line = `${method} ${path}`;
      const verdict = this.#admit(line, headers, body.toString(), relay);
      if (verdict === 'lost') return;
      if (verdict) return answer(verdict);
      this.#track(relay, line, socket);
    }

    const hidden = method === 'GET' && path === '/info' && this.#options.hiddenFeatures;
    if (hidden) delete headers['accept-encoding'];
    const outgoing = request(this.#upstream(), { method, path, headers, agent: false });
    outgoing.on('response', (upstream) =>
      hidden
        ? relayInfo(upstream, response, relay, hidden)
        : relayResponse(upstream, response, relay),
    );
    outgoing.on('error', () =>
      relay.finish(() => (response.headersSent ? reset(socket) : answer(BAD_GATEWAY))),
    );
    socket.on('close', () => outgoing.destroy());
    outgoing.end(body);
  }

  #upgrade(incoming: IncomingMessage, head: Buffer): void {
    const { headers, socket } = incoming;
    const answer = (fault: AnswerFault) => {
      const { status } = answerOf(fault);
      socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nContent-Length: 0\r\n\r\n`);
    };
    const path = this.#pathOf(incoming);
    if (path === undefined) return answer(NOT_FOUND);

    let client: WebSocket | undefined;
    const relay = new Relay({
      write: (piece, fin) => client?.send(piece, { binary: false, fin }),
      end: () => (client ? client.close(1001) : socket.end()),
      reset: () => reset(socket),
    });
    const verdict = this.#admit(`WS ${path}`, headers, '', relay);
    if (verdict === 'lost') return;
    if (verdict) return answer(verdict);
    this.#track(relay, `WS ${path}`, socket);

    const passed = Object.entries(headers).filter(([name]) => !name.startsWith('sec-websocket-'));
    const server = new WebSocket(new URL(path, this.#upstream()), {
      headers: Object.fromEntries(passed) as Record<string, string>,
    });
    const onClientFrame = (frame: string) => {
      const { type } = JSON.parse(frame);
      if (!this.#admit(`FRAME ${type}`, headers, frame, relay)) server.send(frame);
    };
    server.on('open', () =>
      relay.open(() =>
        this.#sockets.handleUpgrade(incoming, socket, head, (accepted) => {
          client = accepted.on('message', (frame) => onClientFrame(frame.toString()));
          client.on('error', () => socket.destroy());
        }),
      ),
    );
    server.on('message', (frame) => relay.event(frame.toString()));
    server.on('unexpected-response', (_, { statusCode = 502 }) =>
      relay.finish(() => answer({ kind: 'status', status: statusCode })),
    );
    server.on('error', () => relay.finish(() => (client ? reset(socket) : answer(BAD_GATEWAY))));
    server.on('close', (code, reason) =>
      relay.finish(() =>
        // These two codes only say that there was none, and cannot be sent on.
        code === 1005 || code === 1006 ? reset(socket) : client?.close(code, reason),
      ),
    );
    // In good order, so that the server still reads the frames that were sent before.
    socket.on('close', () => server.close());
  }

  #track(relay: Relay, line: string, socket: Socket): void {
    this.#open.set(relay, line);
    socket.on('close', () => this.#open.delete(relay));
  }
}

function reset(socket: Socket): void {
  if (socket.writableEnded) socket.destroy();
  else if (!socket.destroyed) socket.resetAndDestroy();
}

function relayInfo(
  upstream: IncomingMessage,
  response: ServerResponse,
  relay: Relay,
  hidden: readonly string[],
): void {
  const { connection, 'content-length': length, ...headers } = upstream.headers;
  relay.open(() => response.writeHead(upstream.statusCode ?? 502, headers).flushHeaders());
  json(upstream).then(
    (info: any) => {
      const features = info.features?.filter((each: string) => !hidden.includes(each));
      relay.bytes(Buffer.from(JSON.stringify({ ...info, features })));
      relay.finish(() => response.end());
    },
    () => relay.finish(() => relay.reset()),
  );
}

/** Passes an HTTP answer on: event by event if it is a stream, and otherwise as it comes. */
function relayResponse(upstream: IncomingMessage, response: ServerResponse, relay: Relay): void {
  const { connection, ...headers } = upstream.headers;
  relay.open(() => response.writeHead(upstream.statusCode ?? 502, headers).flushHeaders());
  if (headers['content-type']?.startsWith('text/event-stream')) {
    let unfinished = '';
    upstream.setEncoding('utf8').on('data', (text: string) => {
      const blocks = (unfinished + text).split('\n\n');
      unfinished = blocks.pop() ?? '';
      for (const block of blocks) {
        if (/^data:/m.test(block)) relay.event(`${block}\n\n`);
        else relay.bytes(Buffer.from(`${block}\n\n`));
      }
    });
  } else {
    upstream.on('data', (bytes: Buffer) => relay.bytes(bytes));
  }
  upstream.on('end', () => relay.finish(() => response.end()));
  upstream.on('error', () => relay.finish(() => relay.reset()));
}
