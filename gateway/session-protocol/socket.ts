import { randomBytes } from 'node:crypto';
import websocket, { type WebSocket } from '@fastify/websocket';
import type { FastifyBaseLogger, FastifyInstance, FastifyRequest } from 'fastify';
import * as z from 'zod/mini';
import { decodeJson, lenient } from '../../src/protocol/lenient.ts';
import { NumericId, SESSION_SOCKET } from '../../src/protocol/session-api.ts';
import { HttpError } from '../errors.ts';
import { httpErrorOf } from '../http/http-errors.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import { Pacer } from '../pacer.ts';
import type { Services } from '../services.ts';
import type { Device } from '../store/access.ts';
import { Broadcaster } from './broadcaster.ts';
import { COMMANDS } from './commands.ts';
import { encode } from './frames.ts';
import { sessionOf } from './routes.ts';
import { Snapshots } from './snapshots.ts';

const AUTH_MS = 10_000;
const GOING_AWAY = 1001;
const NOT_AUTHENTICATED = 1003;
const POLICY_VIOLATION = 1008;

const ClientFrame = z.looseObject({
  type: z.string(),
  sessionId: lenient(NumericId),
  token: lenient(z.string()),
  client: lenient(z.string().check(z.maxLength(40))),
});
type ClientFrame = z.infer<typeof ClientFrame>;

export async function sessionSocket(
  server: FastifyInstance,
  services: Services,
  origins: readonly string[],
): Promise<void> {
  await server.register(websocket, { options: { maxPayload: GATEWAY_LIMITS.bodyBytes } });
  const broadcaster = new Broadcaster(services);
  // A browser applies no CORS to a WebSocket. Ports are not compared, because proxies drop them.
  const preValidation = async ({ headers }: FastifyRequest): Promise<void> => {
    const { origin, host, 'x-forwarded-host': forwarded } = headers;
    const own = [host, forwarded].map((name) => URL.parse(`http://${name}`)?.hostname);
    if (origin && !origins.includes(origin) && !own.includes(URL.parse(origin)?.hostname ?? '')) {
      throw new HttpError(403, 'forbidden', 'Pages on other origins may not connect');
    }
  };
  server.get(`/${SESSION_SOCKET}`, { websocket: true, preValidation }, (socket, request) => {
    new Connection(socket, services, broadcaster, request.log).listen();
  });
}

/** One socket: its token, its timers and its frames, which are handled in order. */
class Connection {
  readonly #socket: WebSocket;
  readonly #services: Services;
  readonly #broadcaster: Broadcaster;
  readonly #logger: FastifyBaseLogger;
  readonly #cleanUp = new DisposableStack();
  readonly #pacer = new Pacer();
  readonly #snapshots: Snapshots;
  /** Settles when every frame received so far has been handled. */
  #handled = Promise.resolve();
  #device?: Device;
  #framesThisMinute = 0;

  constructor(
    socket: WebSocket,
    services: Services,
    broadcaster: Broadcaster,
    logger: FastifyBaseLogger,
  ) {
    this.#socket = socket;
    this.#services = services;
    this.#broadcaster = broadcaster;
    this.#logger = logger;
    this.#snapshots = new Snapshots(services, (text) => this.#send(text));
  }

  listen(): void {
    const socket = this.#socket;
    const { idleMs, heartbeatMs } = this.#services;
    const idle = this.#cleanUp.use(
      setTimeout(() => socket.close(GOING_AWAY, 'idle timeout'), idleMs),
    );
    // Pings keep a sleeping phone connected, because its network stack still answers them.
    this.#cleanUp.use(setInterval(() => socket.ping(), Math.min(heartbeatMs * 2, idleMs / 3)));
    this.#cleanUp.use(setTimeout(() => this.#device ?? this.#closeUnauthenticated(), AUTH_MS));
    this.#cleanUp.use(setInterval(() => (this.#framesThisMinute = 0), 60_000));
    socket.on('pong', () => idle.refresh());
    socket.on('close', () => this.#cleanUp.dispose());
    socket.on('message', (bytes: Buffer) => {
      if (socket.readyState !== socket.OPEN) return;
      idle.refresh();
      if (++this.#framesThisMinute > GATEWAY_LIMITS.requestsPerMinute) {
        return socket.close(POLICY_VIOLATION, 'Too many frames');
      }
      const frame = decodeJson(ClientFrame, bytes.toString());
      if (!this.#device) this.#authenticate(frame);
      else if (this.#services.access.isRevoked(this.#device)) this.#closeUnauthenticated();
      else if (frame) this.#enqueue(frame, this.#device);
    });
  }

  #send(text: string): void {
    // A socket cannot replay, so a client this far behind must reconnect and fetch the history.
    if (this.#socket.bufferedAmount > GATEWAY_LIMITS.socketBacklogBytes) this.#socket.terminate();
    else this.#socket.send(text);
  }

  #closeUnauthenticated(): void {
    this.#socket.close(NOT_AUTHENTICATED, 'Missing or invalid token');
  }

  #authenticate(frame: ClientFrame | undefined): void {
    const { access, authenticator } = this.#services;
    const device = frame?.type === 'auth' ? access.identify(frame.token ?? '') : undefined;
    if (!device) return this.#closeUnauthenticated();
    this.#device = device;
    this.#logger.info({ client: frame?.client, device: device.id }, 'Socket connected');
    this.#cleanUp.defer(authenticator.onRevoked(device, () => this.#closeUnauthenticated()));
    this.#cleanUp.defer(this.#broadcaster.join(device.user, (text) => this.#send(text)));
    this.#send(
      encode(['connected', { userId: device.user, approvalRelay: true, idempotentSend: true }]),
    );
  }

  /** A snapshot confirms the frames before it and may take a few turns, so frames form a queue. */
  #enqueue(frame: ClientFrame, device: Device): void {
    this.#handled = this.#handled
      .then(() => this.#pacer.pause())
      .then(() => this.#handle(frame, device));
  }

  async #handle(frame: ClientFrame, { user }: Device): Promise<void> {
    if (frame.type === 'ping') return this.#send(encode(['pong', {}]));
    const command = COMMANDS.get(frame.type);
    if (!command || frame.sessionId === undefined) return;
    const caller = { user, traceId: randomBytes(8).toString('hex') };
    try {
      const session = sessionOf(this.#services, user, frame.sessionId);
      const replies = await command({
        frame,
        session,
        caller,
        services: this.#services,
        snapshots: this.#snapshots,
      });
      for (const reply of replies) this.#send(reply);
    } catch (error) {
      const { message, code } = httpErrorOf(
        error,
        this.#logger.child({ trace_id: caller.traceId }),
      );
      this.#send(encode(['error', { message, code, trace_id: caller.traceId }], frame.sessionId));
    }
  }
}
