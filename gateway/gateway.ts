import { randomBytes } from 'node:crypto';
import { realpathSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import compress from '@fastify/compress';
import cors from '@fastify/cors';
import rateLimit, { normalizeIP } from '@fastify/rate-limit';
import Fastify, { LogController, type FastifyInstance, type FastifyServerOptions } from 'fastify';
import { SESSION_API } from '../src/protocol/session-api.ts';
import type { AgentRegistry } from './agents/agent-registry.ts';
import { changeServices } from './changes/services.ts';
import { codeOf, messageOf, HttpError, SetupError } from './errors.ts';
import { Workspaces } from './files/workspaces.ts';
import { Authenticator } from './http/authenticator.ts';
import { httpErrorOf } from './http/http-errors.ts';
import { validateWithZod } from './http/validation.ts';
import { serveWebApp } from './http/web-app.ts';
import { GATEWAY_LIMITS } from './limits.ts';
import { Pusher, type PushOptions } from './push/pusher.ts';
import type { Services } from './services.ts';
import { sessionRoutes } from './session-protocol/routes.ts';
import { sessionSocket } from './session-protocol/socket.ts';
import { Access } from './store/access.ts';
import { Database, lockFolder } from './store/database.ts';
import { Housekeeper, rewriteAfterErasure } from './store/housekeeper.ts';
import { Store } from './store/store.ts';
import { guardedRoutes, publicRoutes } from './task-protocol/routes.ts';
import { ActiveRuns } from './tasks/active-runs.ts';
import { ConversationService } from './tasks/conversation-service.ts';
import { EventLog } from './tasks/event-log.ts';
import { OptionsService } from './tasks/options-service.ts';
import { failInterrupted } from './tasks/recovery.ts';
import { Reports } from './tasks/reports.ts';
import { Scheduler } from './tasks/scheduler.ts';
import { TaskService } from './tasks/task-service.ts';
import { WorktreeService } from './tasks/worktree-service.ts';

const HOUR_MS = 3_600_000;

export interface GatewayOptions {
  readonly host: string;
  readonly port: number;
  readonly data: string;
  readonly registry: AgentRegistry;
  readonly retentionMs: number;
  readonly idleMs: number;
  readonly heartbeatMs: number;
  readonly ownerToken?: string;
  /** The folder of the web app's build. */
  readonly web?: string;
  /** The other origins whose pages may call the gateway. */
  readonly origins: readonly string[];
  /** The addresses and ranges whose `X-Forwarded-For` is believed. */
  readonly trustedProxies?: readonly string[];
  readonly push: PushOptions;
  readonly logger: FastifyServerOptions['logger'];
}

export interface Gateway extends AsyncDisposable {
  readonly port: number;
  readonly services: Services;
}

/** Opens the store, listens, and recovers the tasks that the previous process left unfinished. */
export async function startGateway(options: GatewayOptions): Promise<Gateway> {
  await using stack = new AsyncDisposableStack();
  stack.defer(lockFolder(options.data));
  const closing = <T extends { close(): unknown }>(part: T): T =>
    stack.adopt(part, async () => void (await part.close()));

  const db = closing(new Database(options.data));
  stack.defer(() => rewriteAfterErasure(db));
  const server = closing(
    Fastify({
      logger: options.logger,
      genReqId: () => randomBytes(8).toString('hex'),
      logController: new LogController({ requestIdLogLabel: 'trace_id' }),
      bodyLimit: GATEWAY_LIMITS.bodyBytes,
      forceCloseConnections: true,
      trustProxy: options.trustedProxies?.join(),
      routerOptions: { maxParamLength: 1000 },
    }),
  );
  const store = new Store(db, options.data);
  const access = new Access(db, options.ownerToken);
  const authenticator = closing(new Authenticator(access));
  const registry = closing(options.registry);
  const eventLog = closing(new EventLog(store, server.log));
  const shutdown = new AbortController();
  const closed = shutdown.signal;
  const data = realpathSync(options.data);
  const { changes, changeSets, undos } = changeServices(store, data, server.log, closed);
  closing(changes);
  stack.defer(() => shutdown.abort());
  const runs = new ActiveRuns();
  const reports = new Reports();
  const core = { store, eventLog, registry, runs, reports, changes, closed, logger: server.log };
  const worktrees = new WorktreeService(core, data);
  const scheduler = closing(new Scheduler(core, worktrees));
  const housekeeper = closing(new Housekeeper(store));
  const { heartbeatMs, idleMs } = options;
  const services = {
    store,
    access,
    authenticator,
    eventLog,
    scheduler,
    tasks: new TaskService(core, scheduler),
    conversations: new ConversationService(core, housekeeper, worktrees),
    options: new OptionsService(core),
    changes,
    changeSets,
    undos,
    workspaces: new Workspaces(store, registry, changes, data),
    worktrees,
    housekeeper,
    pusher: new Pusher(core, options.push),
    registry,
    heartbeatMs,
    idleMs,
  };

  await registerRoutes(server, services, options);
  await failInterrupted(store, eventLog);
  changes.resume();
  await undos.resume();
  await listen(server, options);
  scheduler.startQueued();
  services.pusher.start(access);

  const keepHouse = (): void => {
    void changes.sweep(Date.now() - options.retentionMs);
    void worktrees.removeOrphans();
    Promise.all([housekeeper.expire(Date.now() - options.retentionMs), housekeeper.erase()]).catch(
      (error: unknown) => server.log.error({ err: error }, 'Cannot drop expired or deleted data'),
    );
  };
  keepHouse();
  stack.use(setInterval(keepHouse, HOUR_MS));

  const { port } = server.server.address() as AddressInfo;
  const running = stack.move();
  return { port, services, [Symbol.asyncDispose]: () => running.disposeAsync() };
}

async function registerRoutes(
  server: FastifyInstance,
  services: Services,
  { origins, web }: GatewayOptions,
): Promise<void> {
  validateWithZod(server);
  server.addHook('onRequest', async (request, reply) => {
    reply.headers({
      'x-trace-id': request.id,
      'x-content-type-options': 'nosniff',
      'content-security-policy': "frame-ancestors 'none'",
    });
  });
  server.setErrorHandler((error, request, reply) => {
    const { status, code, message } = httpErrorOf(error, request.log);
    if (status === 429 && !reply.hasHeader('retry-after')) reply.header('retry-after', 30);
    return reply.status(status).send({ error: message, code, trace_id: request.id });
  });
  server.setNotFoundHandler(() => {
    throw new HttpError(404, 'not_found', 'No such route');
  });
  if (origins.length > 0) {
    await server.register(cors, {
      origin: [...origins],
      methods: ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'],
      exposedHeaders: ['x-task-id', 'x-trace-id', 'retry-after'],
    });
  }
  await server.register(rateLimit, {
    max: GATEWAY_LIMITS.requestsPerMinute,
    // Counting by device stops a stranger behind the same proxy from using up a user's share.
    keyGenerator: (request) =>
      services.authenticator.deviceOf(request)?.id ?? normalizeIP(request.ip),
  });
  await server.register(publicRoutes, services);
  await server.register(async (guarded) => {
    // The token is checked before the body is read, so a stranger cannot make the gateway hold one.
    guarded.addHook(
      'preParsing',
      async (request) => void services.authenticator.requireCaller(request),
    );
    // Streams write to the socket themselves, so this never holds one back.
    await guarded.register(compress, { encodings: ['br', 'gzip'], globalDecompression: false });
    await guarded.register(guardedRoutes, services);
    await guarded.register(sessionRoutes, { ...services, prefix: `/${SESSION_API}` });
  });
  await sessionSocket(server, services, origins);
  if (web) await serveWebApp(server, web);
}

async function listen(server: FastifyInstance, { host, port }: GatewayOptions): Promise<void> {
  server.server.maxConnections = GATEWAY_LIMITS.connections;
  // Fastify would log each address, and the gateway prints the useful ones itself.
  const { level } = server.log;
  try {
    server.log.level = 'silent';
    await server.listen({ host, port });
    server.log.level = level;
  } catch (error) {
    throw new SetupError(
      codeOf(error) === 'EADDRINUSE'
        ? `Port ${port} is in use. Stop what is using it, or choose another with --port.`
        : `Cannot listen on ${host}, port ${port}: ${messageOf(error)}`,
    );
  }
}
