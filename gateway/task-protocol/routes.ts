import { once } from 'node:events';
import type { OutgoingHttpHeaders } from 'node:http';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { LIMITS, type Feature, type ServerInfo } from '../../src/protocol/task-api.ts';
import { messageOf, Refusal } from '../errors.ts';
import { limitedBody } from '../http/limited-body.ts';
import { AttachmentIds, Id, optional, Path } from '../http/schemas.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import type { Services } from '../services.ts';
import type { Task } from '../store/tasks.ts';
import { VERSION } from '../version.ts';
import { streamEvents } from './event-stream.ts';

const Message = z.object({
  request_id: Id,
  text: z.string(),
  conversation_id: optional(Id),
  agent: optional(Id),
  task_id: optional(Id),
  attachments: optional(AttachmentIds),
  folder: optional(Path),
  agent_session: optional(Id),
});
const Answer = z.union([
  z.object({ ask_id: Id, option_id: z.string() }),
  z.object({ ask_id: Id, text: z.string().max(LIMITS.textBytes) }),
]);
const Params = z.object({ id: Id });

/** The two routes that need no token. */
export function publicRoutes(server: FastifyInstance, { access, registry }: Services): void {
  const features: Feature[] = ['pair', 'agents', 'status', 'cancel', 'answers', 'attachments'];
  if (registry.all.some(({ roots }) => roots.length > 0)) features.push('folders');
  if (registry.all.some(({ agent }) => agent.sessions)) features.push('agent_sessions');
  const info: ServerInfo = {
    name: 'Holdfast',
    version: VERSION,
    protocols: ['task', 'session'],
    features,
  };
  server.get('/info', () => info);

  const rateLimit = { max: GATEWAY_LIMITS.pairingsPerMinute };
  server.post('/pair', { config: { rateLimit }, bodyLimit: 4096 }, ({ body }) => {
    const pairing = access.pair(z.object({ code: z.string() }).parse(body).code);
    if (!pairing) throw new Refusal(403, 'bad_code', 'This code is wrong, used or expired');
    return pairing;
  });
}

/** The rest of the task protocol. */
export function taskRoutes(server: FastifyInstance, services: Services): void {
  const { authenticator, tasks, registry, scheduler, store, eventLog } = services;
  // Before the body is read, so that a stranger cannot make the gateway hold one.
  server.addHook('preParsing', async (request) => void authenticator.requireCaller(request));
  // Clients send this content type with an empty body too, and a cancel must not fail for that.
  const parseJson = server.getDefaultJsonParser('error', 'error');
  server.addContentTypeParser('application/json', { parseAs: 'string' }, (request, body, done) =>
    parseJson(request, String(body) || '{}', done),
  );

  const statusOf = (task: Task): object => {
    const { ending } = store.tasks.content(task);
    return {
      task_id: task.id,
      request_id: task.requestId,
      status: scheduler.runOf(task)?.waiting ? 'waiting' : task.status,
      started: task.status === 'running' || ending?.text !== undefined,
      text: ending?.text,
      ...(ending?.type === 'end' ? { cut_off: ending.cut_off } : { error: ending?.error }),
    };
  };

  // A task that was already finishing completes a moment after its Stop, and the answer says so.
  const statusAfterStop = async (task: Task): Promise<object> => {
    const signal = scheduler.runOf(task)?.signal;
    if (!signal || signal.aborted) return statusOf(task);
    await once(signal, 'abort');
    eventLog.commit(() => undefined);
    return statusOf(tasks.get(task.user, task.id));
  };

  server.post('/message', (request, reply) => {
    const caller = authenticator.requireCaller(request);
    const task = tasks.submit(caller, Message.parse(request.body));
    const cursor = Number(/^\d+$/.exec(String(request.headers['last-event-id']))?.[0] ?? 0);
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
    response.on(
      'close',
      authenticator.onRevoked(caller, () => response.destroy()),
    );
    streamEvents(response, task, cursor, services);
  });

  server.get('/me', (request) => ({ user: authenticator.requireCaller(request).user }));
  server.get('/agents', () => registry.list());
  server.get('/agents/:id/folders', ({ params, query }) =>
    registry.listFolders(
      Params.parse(params).id,
      z.object({ path: optional(Path) }).parse(query).path,
    ),
  );
  server.get('/agents/:id/sessions', async (request) => {
    const { user } = authenticator.requireCaller(request);
    const agent = registry.get(Params.parse(request.params).id).id;
    const sessions = await registry.listSessions(agent).catch((error: unknown) => {
      throw new Refusal(424, 'agent_failed', messageOf(error));
    });
    return sessions.filter(({ id }) => store.agentSessions.belongsTo(user, agent, id));
  });

  server.get('/tasks/:id', (request) =>
    statusOf(tasks.get(authenticator.requireCaller(request).user, Params.parse(request.params).id)),
  );
  server.post('/tasks/:id/cancel', (request) =>
    statusAfterStop(
      tasks.cancel(
        tasks.get(authenticator.requireCaller(request).user, Params.parse(request.params).id),
      ),
    ),
  );
  server.post('/requests/:id/cancel', (request) =>
    statusAfterStop(
      tasks.cancelRequest(authenticator.requireCaller(request), Params.parse(request.params).id),
    ),
  );
  server.post('/tasks/:id/answers', (request) => {
    const task = tasks.get(
      authenticator.requireCaller(request).user,
      Params.parse(request.params).id,
    );
    const answer = Answer.parse(request.body);
    const response = 'option_id' in answer ? { optionId: answer.option_id } : { text: answer.text };
    if (scheduler.runOf(task)?.answer(answer.ask_id, response) === false) {
      throw new Refusal(400, 'bad_answer', 'The ask does not offer that answer');
    }
    return { task_id: task.id, ask_id: answer.ask_id };
  });

  void server.register(async (uploads) => {
    uploads.removeAllContentTypeParsers();
    // The body stays unread, to go straight to disk.
    uploads.addContentTypeParser('*', (_request, _body, done) => done(null));
    uploads.put('/attachments/:id', async (request, reply) => {
      const { id } = Params.parse(request.params);
      const { name } = z
        .object({ name: z.string().max(1000).default('file') })
        .parse(request.query);
      const type = request.headers['content-type']?.replace(/;.*/, '').trim().toLowerCase();
      const bytes = limitedBody(request.raw, LIMITS.attachmentBytes);
      const caller = authenticator.requireCaller(request);
      reply.raw.on(
        'close',
        authenticator.onRevoked(caller, () => request.raw.destroy()),
      );
      await store.attachments.put(caller.user, id, name, type || 'application/octet-stream', bytes);
      return { id };
    });
  });
}
