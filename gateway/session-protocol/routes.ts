import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { ApiCode, SESSION_API } from '../../src/protocol/session-api.ts';
import { Refusal } from '../errors.ts';
import { refusalOf } from '../http/refusals.ts';
import { Id, optional, Path } from '../http/schemas.ts';
import type { Services } from '../services.ts';
import type { Conversation } from '../store/conversations.ts';
import { Presenter } from './presenter.ts';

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
const Paging = z.object({
  roundLimit: z.coerce.number().int().min(1).max(50).default(5),
  beforeMessageId: z.coerce.number().int().optional(),
});

const envelope = (code: number, message: string, data?: unknown): object => ({
  code,
  message,
  data,
  timestamp: Date.now(),
});

/** A user's session. */
export function sessionOf({ store }: Services, user: string, id: number): Conversation {
  const session = store.conversations.byId(id);
  if (!session) throw new Refusal(404, 'unknown_session', 'The server does not know this session');
  if (session.user !== user) throw new Refusal(403, 'forbidden', 'This session is not yours');
  return session;
}

/** The session protocol's REST routes. */
export function sessionRoutes(server: FastifyInstance, services: Services): void {
  const { authenticator, registry, store } = services;
  const presenter = new Presenter(services);
  server.addHook('preParsing', async (request) => void authenticator.requireCaller(request));
  server.setErrorHandler((error, request, reply) => {
    const { status, code, message } = refusalOf(error, request.log);
    const [http, api] = CODES[code] ?? [status, status < 500 ? ApiCode.badParameter : UNEXPECTED];
    return reply.status(http).send(envelope(api, message));
  });

  const route = (
    method: 'GET' | 'POST' | 'PATCH',
    path: string,
    answer: (request: FastifyRequest, user: string) => unknown,
  ): unknown =>
    server.route({
      method,
      url: `/${SESSION_API}${path}`,
      handler: (request) =>
        envelope(ApiCode.ok, 'ok', answer(request, authenticator.requireCaller(request).user)),
    });
  const sessionRoute = (
    method: 'GET' | 'PATCH',
    path: string,
    answer: (session: Conversation, request: FastifyRequest) => unknown,
  ): unknown =>
    route(method, `sessions/:id${path}`, (request, user) => {
      const { id } = z.object({ id: z.coerce.number().int() }).parse(request.params);
      return answer(sessionOf(services, user, id), request);
    });

  route('GET', 'users/me', (_, username) => ({ username }));
  route('GET', 'agents', () =>
    registry.list().map(({ id, name, default: isDefault }) => ({ id, name, isDefault })),
  );
  route('GET', 'sessions', (_, user) =>
    store.conversations.roots(user).map((root) => presenter.session(root)),
  );
  route('POST', 'sessions', ({ body }, user) => {
    const {
      conversationId: key,
      agentId,
      title,
      workspace,
      agentSession,
    } = NewSession.parse(body ?? {});
    const known = key === undefined ? undefined : store.conversations.byKey(user, key);
    if (known) return presenter.session(known);
    const agent = registry.get(agentId).id;
    const folder = registry.resolveFolder(agent, workspace);
    return presenter.session(
      store.conversations.create({ user, agent, key, title, folder, agentSession }),
    );
  });

  sessionRoute('GET', '', (session) => presenter.session(session));
  sessionRoute('PATCH', '', ({ id, user }, { body }) => {
    store.conversations.rename(id, z.object({ title: z.string() }).parse(body).title);
    return presenter.session(sessionOf(services, user, id));
  });
  sessionRoute('GET', '/messages', (session, { query }) => {
    const { roundLimit, beforeMessageId } = Paging.parse(query);
    return presenter.messages(session, roundLimit, beforeMessageId);
  });
  sessionRoute('GET', '/subagents', ({ id }) =>
    store.conversations.children(id).map((child) => presenter.session(child)),
  );
  sessionRoute('GET', '/side-tasks', () => []);
  sessionRoute('GET', '/queue', ({ id }) => presenter.queue(id));
  sessionRoute('GET', '/todos', ({ id }) => {
    const plan = presenter
      .events(store.tasks.current(id))
      .findLast((event) => event.type === 'plan');
    return (plan?.items ?? []).map(({ text, status }, at) => ({
      id: at + 1,
      content: text,
      status,
    }));
  });
  sessionRoute('GET', '/activities', ({ id }) => {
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
