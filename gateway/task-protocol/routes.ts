import { once } from 'node:events';
import type { OutgoingHttpHeaders } from 'node:http';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { LIMITS, type Feature, type ServerInfo } from '../../src/protocol/task-api.ts';
import { messageOf, HttpError } from '../errors.ts';
import { limitedBody } from '../http/limited-body.ts';
import { AttachmentIds, Id, optional, Path } from '../http/schemas.ts';
import { findThenValidate, type ZodServer } from '../http/validation.ts';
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
const AnswerBody = z.union([
  z.object({ ask_id: Id, option_id: z.string() }),
  z.object({ ask_id: Id, text: z.string().max(LIMITS.textBytes) }),
]);
const PairingCode = z.object({ code: z.string() });
const FolderQuery = z.object({ path: optional(Path) });
const UploadQuery = z.object({ name: z.string().max(1000).default('file') });
const params = z.object({ id: Id });

/** The two routes that need no token. */
export async function publicRoutes(
  server: ZodServer,
  { access, registry }: Services,
): Promise<void> {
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

  const config = { rateLimit: { max: GATEWAY_LIMITS.pairingsPerMinute } };
  server.post('/pair', { schema: { body: PairingCode }, config, bodyLimit: 4096 }, ({ body }) => {
    const pairing = access.pair(body.code);
    if (!pairing) throw new HttpError(403, 'bad_code', 'This code is wrong, used or expired');
    return pairing;
  });
}

/** The task protocol's routes that need a token. */
export async function taskRoutes(server: ZodServer, services: Services): Promise<void> {
  const { authenticator, tasks, registry, scheduler, store, eventLog } = services;
  // Clients send this content type with an empty body too, and a cancel must not fail for that.
  const parseJson = server.getDefaultJsonParser('error', 'error');
  server.addContentTypeParser('application/json', { parseAs: 'string' }, (request, body, done) =>
    parseJson(request, String(body) || '{}', done),
  );

  const taskOf = (request: FastifyRequest<{ Params: { id: string } }>): Task =>
    tasks.get(authenticator.requireCaller(request).user, request.params.id);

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

  // A task that was already finishing completes just after its Stop, so wait and report that.
  const statusAfterStop = async (task: Task): Promise<object> => {
    const signal = scheduler.runOf(task)?.signal;
    if (!signal || signal.aborted) return statusOf(task);
    await once(signal, 'abort');
    eventLog.commit(() => undefined);
    return statusOf(tasks.get(task.user, task.id));
  };

  server.post('/message', { schema: { body: Message } }, (request, reply) => {
    const caller = authenticator.requireCaller(request);
    const task = tasks.submit(caller, request.body);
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
    const stopWatching = authenticator.onRevoked(caller, () => response.destroy());
    response.on('close', stopWatching);
    streamEvents(response, task, cursor, services);
  });

  server.get('/me', (request) => ({ user: authenticator.requireCaller(request).user }));
  server.get('/agents', () => registry.list());
  server.get('/agents/:id/folders', { schema: { params, querystring: FolderQuery } }, (request) =>
    registry.listFolders(request.params.id, request.query.path),
  );
  server.get('/agents/:id/sessions', { schema: { params } }, async (request) => {
    const { user } = authenticator.requireCaller(request);
    const agent = registry.get(request.params.id).id;
    const sessions = await registry.listSessions(agent).catch((error: unknown) => {
      throw new HttpError(424, 'agent_failed', messageOf(error));
    });
    return sessions.filter(({ id }) => store.agentSessions.belongsTo(user, agent, id));
  });

  server.get('/tasks/:id', { schema: { params } }, (request) => statusOf(taskOf(request)));
  server.post('/tasks/:id/cancel', { schema: { params } }, (request) =>
    statusAfterStop(tasks.cancel(taskOf(request))),
  );
  server.post('/requests/:id/cancel', { schema: { params } }, (request) =>
    statusAfterStop(tasks.cancelRequest(authenticator.requireCaller(request), request.params.id)),
  );
  const answerRoute = { schema: { params, body: AnswerBody }, attachValidation: true };
  server.post('/tasks/:id/answers', answerRoute, (request) => {
    const task = findThenValidate(request, () => taskOf(request));
    const { body } = request;
    const answer = 'option_id' in body ? { optionId: body.option_id } : { text: body.text };
    scheduler.runOf(task)?.answer(body.ask_id, answer);
    return { task_id: task.id, ask_id: body.ask_id };
  });

  await server.register(uploadRoute, services);
}

/** Uploads have a scope of their own that parses no body, so that a file goes straight to disk. */
async function uploadRoute(server: ZodServer, { authenticator, store }: Services): Promise<void> {
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', (_request, _body, done) => done(null));
  const schema = { params, querystring: UploadQuery };
  server.put('/attachments/:id', { schema }, async (request, reply) => {
    const { id } = request.params;
    const declared = request.headers['content-type']?.replace(/;.*/, '').trim().toLowerCase();
    const type = declared || 'application/octet-stream';
    const bytes = limitedBody(request.raw, LIMITS.attachmentBytes);
    const caller = authenticator.requireCaller(request);
    const stopWatching = authenticator.onRevoked(caller, () => request.raw.destroy());
    reply.raw.on('close', stopWatching);
    await store.attachments.put(caller.user, id, request.query.name, type, bytes);
    return { id };
  });
}
