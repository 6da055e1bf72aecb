import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { ApiCode } from '../../src/protocol/session-api.ts';
import { HttpError } from '../errors.ts';
import { httpErrorOf } from '../http/http-errors.ts';
import { Id, optional, Path } from '../http/schemas.ts';
import { findThenValidate, type ZodServer } from '../http/validation.ts';
import type { Services } from '../services.ts';
import type { Conversation } from '../store/conversations.ts';
import { parseEvent } from '../store/tasks.ts';
import { historyPage } from './history.ts';
import { Presenter, todosOf } from './presenter.ts';
import { activityOf, hasEnded } from './tools.ts';
import { Transcript } from './transcript.ts';

/** The HTTP status and the envelope's code for a refusal. Anything else is a 400 or a 500. */
const CODES: Readonly<Record<string, [status: number, code: number]>> = {
  unauthorized: [401, ApiCode.notLoggedIn],
  forbidden: [403, ApiCode.forbidden],
  unknown_agent: [200, ApiCode.agentNotFound],
  unknown_session: [200, ApiCode.sessionNotFound],
};
const UNEXPECTED = 5001;

/** The most sessions in one list. Released apps ask for no page, and get the newest. */
const SESSIONS = 200;
/** The most activities in one list, which is as many as an app keeps. */
const ACTIVITIES = 50;

const NewSession = z.object({
  conversationId: optional(Id),
  agentId: optional(z.union([Id, z.number().transform(String)])),
  title: optional(z.string()),
  workspace: optional(Path),
  agentSession: optional(Id),
});
const NewTitle = z.object({ title: z.string() });
const ListPaging = z.object({
  limit: z.coerce.number().int().min(1).max(SESSIONS).default(SESSIONS),
  offset: z.coerce.number().int().min(0).default(0),
});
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

/** Finds a session, and refuses it unless it belongs to the user. A deleted one is unknown. */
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
  server.get('/sessions', { schema: { querystring: ListPaging } }, (request) => {
    const { limit, offset } = request.query;
    return ok(presenter.sessions(store.conversations.roots(userOf(request), limit, offset)));
  });
  server.post('/sessions', { schema: { body: optional(NewSession) } }, (request) => {
    const user = userOf(request);
    const { conversationId: key, agentId, title, workspace, agentSession } = request.body ?? {};
    const known = key === undefined ? undefined : store.conversations.byKey(user, key);
    if (known) return ok(presenter.session(sessionOf(services, user, known.id)));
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
  server.get('/sessions/:id/messages', messagesRoute, async (request) => {
    const { roundLimit, beforeMessageId } = request.query;
    return ok(await historyPage(services, sessionIn(request), roundLimit, beforeMessageId));
  });

  const getOfSession = (path: string, read: (session: Conversation) => unknown): unknown =>
    server.get(`/sessions/:id${path}`, { schema: { params } }, async (request) =>
      ok(await read(sessionIn(request))),
    );
  getOfSession('', (session) => presenter.session(session));
  getOfSession('/subagents', ({ id }) =>
    presenter.sessions(store.conversations.children(id).slice(-SESSIONS)),
  );
  getOfSession('/side-tasks', () => []);
  getOfSession('/queue', ({ id }) => presenter.queue(id));
  getOfSession('/todos', ({ id }) => {
    const task = store.tasks.current(id);
    const stored = task && store.events.latest(task, 'plan');
    const plan = stored && parseEvent(stored);
    return todosOf(plan?.type === 'plan' ? plan.items : []);
  });
  getOfSession('/activities', async ({ id }) => {
    const task = store.tasks.current(id);
    const tools = task ? (await Transcript.read(services, task)).tools : [];
    return tools.filter(hasEnded).slice(-ACTIVITIES).map(activityOf);
  });
}
