import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { ApiCode } from '../../src/protocol/session-api.ts';
import { HttpError } from '../errors.ts';
import { httpErrorOf } from '../http/http-errors.ts';
import { Id, optional, Path } from '../http/schemas.ts';
import { findThenValidate, type ZodServer } from '../http/validation.ts';
import type { Services } from '../services.ts';
import type { Conversation } from '../store/conversations.ts';
import { Presenter, todosOf } from './presenter.ts';

/** The HTTP status and the envelope's code for a refusal. Anything else is a 400 or a 500. */
const CODES: Readonly<Record<string, [status: number, code: number]>> = {
  unauthorized: [401, ApiCode.notLoggedIn],
  forbidden: [403, ApiCode.forbidden],
  unknown_agent: [200, ApiCode.agentNotFound],
  unknown_session: [200, ApiCode.sessionNotFound],
};
const UNEXPECTED = 5001;

const NewSession = z.object({
  conversationId: optional(Id),
  agentId: optional(z.union([Id, z.number().transform(String)])),
  title: optional(z.string()),
  workspace: optional(Path),
  agentSession: optional(Id),
});
const NewTitle = z.object({ title: z.string() });
const Paging = z.object({
  roundLimit: z.coerce.number().int().min(1).max(50).default(5),
  beforeMessageId: z.coerce.number().int().optional(),
});
const params = z.object({ id: z.coerce.number().int() });

const envelope = (code: number, message: string, data?: unknown): object => ({
  code,
  message,
  data,
  timestamp: Date.now(),
});
const ok = (data: unknown): object => envelope(ApiCode.ok, 'ok', data);

/** Finds a session, and refuses it unless it belongs to the user. */
export function sessionOf({ store }: Services, user: string, id: number): Conversation {
  const session = store.conversations.byId(id);
  if (!session)
    throw new HttpError(404, 'unknown_session', 'The server does not know this session');
  if (session.user !== user) throw new HttpError(403, 'forbidden', 'This session is not yours');
  return session;
}

/** The session protocol's REST routes. */
export async function sessionRoutes(server: ZodServer, services: Services): Promise<void> {
  const { authenticator, registry, store } = services;
  const presenter = new Presenter(services);
  server.setErrorHandler((error, request, reply) => {
    const { status, code, message } = httpErrorOf(error, request.log);
    const [http, api] = CODES[code] ?? [status, status < 500 ? ApiCode.badParameter : UNEXPECTED];
    return reply.status(http).send(envelope(api, message));
  });

  const userOf = (request: FastifyRequest): string => authenticator.requireCaller(request).user;
  const sessionIn = (request: FastifyRequest<{ Params: { id: number } }>): Conversation =>
    findThenValidate(request, () => sessionOf(services, userOf(request), request.params.id));

  server.get('/users/me', (request) => ok({ username: userOf(request) }));
  server.get('/agents', () =>
    ok(registry.list().map(({ id, name, default: isDefault }) => ({ id, name, isDefault }))),
  );
  server.get('/sessions', (request) =>
    ok(store.conversations.roots(userOf(request)).map((root) => presenter.session(root))),
  );
  server.post('/sessions', { schema: { body: optional(NewSession) } }, (request) => {
    const user = userOf(request);
    const { conversationId: key, agentId, title, workspace, agentSession } = request.body ?? {};
    const known = key === undefined ? undefined : store.conversations.byKey(user, key);
    if (known) return ok(presenter.session(known));
    const agent = registry.get(agentId).id;
    const folder = registry.resolveFolder(agent, workspace);
    const created = store.conversations.create({ user, agent, key, title, folder, agentSession });
    return ok(presenter.session(created));
  });

  const renameRoute = { schema: { params, body: NewTitle }, attachValidation: true };
  server.patch('/sessions/:id', renameRoute, (request) => {
    store.conversations.rename(sessionIn(request).id, request.body.title);
    return ok(presenter.session(sessionIn(request)));
  });
  const messagesRoute = { schema: { params, querystring: Paging }, attachValidation: true };
  server.get('/sessions/:id/messages', messagesRoute, (request) => {
    const { roundLimit, beforeMessageId } = request.query;
    return ok(presenter.messages(sessionIn(request), roundLimit, beforeMessageId));
  });

  const getOfSession = (path: string, read: (session: Conversation) => unknown): unknown =>
    server.get(`/sessions/:id${path}`, { schema: { params } }, (request) =>
      ok(read(sessionIn(request))),
    );
  getOfSession('', (session) => presenter.session(session));
  getOfSession('/subagents', ({ id }) =>
    store.conversations.children(id).map((child) => presenter.session(child)),
  );
  getOfSession('/side-tasks', () => []);
  getOfSession('/queue', ({ id }) => presenter.queue(id));
  getOfSession('/todos', ({ id }) => {
    const events = presenter.events(store.tasks.current(id));
    return todosOf(events.findLast((event) => event.type === 'plan')?.items ?? []);
  });
  getOfSession('/activities', ({ id }) => {
    const titles = new Map<string, string>();
    return presenter.events(store.tasks.current(id)).flatMap((event) => {
      if (event.type !== 'tool') return [];
      if (event.title) titles.set(event.tool_id, event.title);
      if (event.status !== 'done' && event.status !== 'failed') return [];
      const target = titles.get(event.tool_id);
      const status = event.status === 'done' ? 'SUCCESS' : 'ERROR';
      return { id: event.tool_id, type: 'TOOL', target, summary: target, status };
    });
  });
}
