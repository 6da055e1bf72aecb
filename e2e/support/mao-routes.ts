import Fastify, { type FastifyInstance } from 'fastify';
import type { MaoMessage, MaoServer, MaoSession } from './mao-server.ts';

/** Its times have no zone, and lose their seconds when those are zero. */
const TIME = '2026-08-21T10:16';

const ok = (data?: unknown) => ({ code: 0, message: 'ok', data });

/** Mao reads any stored text that is a JSON array as content parts, whoever wrote it. */
function viewOfMessage(message: MaoMessage): object {
  let { content } = message;
  try {
    const parts = JSON.parse(content);
    content = parts.map((part: any) => (part?.type === 'text' ? part.text : '')).join('');
  } catch {
    // Any other text is given back as it is.
  }
  return { ...message, content, createdAt: TIME };
}

function pageOf({ messages }: MaoSession, query: Record<string, string>): object {
  const before = messages.filter(({ id }) => id < Number(query['beforeMessageId'] ?? Infinity));
  const rounds = Number(query['roundLimit'] ?? 5);
  const from = before.filter(({ role }) => role === 'USER').at(-rounds)?.id ?? 0;
  return {
    messages: before.filter(({ id }) => id >= from).map(viewOfMessage),
    hasMore: before.some(({ id }) => id < from),
  };
}

/** The stand-in's REST routes. Like Mao's, they put most errors inside HTTP 200. */
export function maoRoutes(mao: MaoServer, password: string): FastifyInstance {
  const http = Fastify({ forceCloseConnections: true });
  const uploads: File[] = [];
  const login = (username: string) =>
    ok({
      accessToken: `access-${username}-${mao.generation}`,
      refreshToken: `refresh-${username}`,
      user: { username },
    });
  const view = ({ id, title, phase, executionError }: MaoSession) => ({
    id,
    title,
    phase: phase ?? 'IDLE',
    agentId: 1,
    modelSupportsVision: mao.supportsVision,
    runtimeStatus: executionError && { executionError },
    createdAt: TIME,
    updatedAt: TIME,
  });

  http.addContentTypeParser('multipart/form-data', { parseAs: 'buffer' }, (request, body, done) => {
    const headers = { 'content-type': request.headers['content-type']! };
    new Response(new Uint8Array(body as Buffer), { headers })
      .formData()
      .then((form) => done(null, form), done);
  });
  http.addHook('onRequest', async ({ method }, reply) => {
    reply.headers({
      'access-control-allow-origin': '*',
      'access-control-allow-headers': 'authorization, *',
      'access-control-allow-methods': '*',
    });
    if (method === 'OPTIONS') await reply.status(204).send();
  });
  http.get('/uploads/:index', async ({ params }: any, reply) => {
    const file = uploads[params.index]!;
    return reply.type(file.type).send(Buffer.from(await file.arrayBuffer()));
  });
  http.get('/api/v1/auth/features', () => ok({ feishuEnabled: false }));
  http.post('/api/v1/auth/login', ({ body }: any) =>
    body.password === password ? login(body.username) : { code: 1005, message: 'wrong password' },
  );
  http.post('/api/v1/auth/refresh', ({ body }: any) =>
    mao.refreshWorks ? login(body.refreshToken.split('-')[1]) : { code: 1003, message: 'expired' },
  );
  http.route({
    method: ['GET', 'POST', 'PATCH'],
    url: '/api/v1/*',
    handler: ({ method, headers, params, query, body }: any, reply) => {
      const user = mao.userOf(headers.authorization);
      if (!user) return reply.status(401).send({ code: 1001, message: 'not logged in' });
      const [kind, id, part] = params['*'].split('/');
      const own = [...mao.sessions.values()].filter((session) => session.user === user);
      if (kind === 'agents') return ok([{ id: 1, name: 'Mao', isDefault: true }]);
      if (kind === 'users') return ok({ username: user });
      if (kind === 'models') return ok({ supportsVision: mao.supportsVision });
      if (kind === 'files') return ok({ url: `/uploads/${uploads.push(body.get('file')) - 1}` });
      if (!id && method === 'POST') return ok(view(mao.create(user, body.title)));
      if (!id) return ok(own.filter(({ parentId, archived }) => !parentId && !archived).map(view));

      const session = mao.sessions.get(Number(id));
      if (!session) return { code: 3002, message: 'session not found' };
      if (session.user !== user)
        return reply.status(403).send({ code: 1002, message: 'forbidden' });
      if (part === 'subagents')
        return ok(own.filter(({ parentId }) => parentId === session.id).map(view));
      if (part === 'messages') return ok(pageOf(session, query));
      return ok(part ? (part === 'todos' ? session.todos : []) : view(session));
    },
  });
  return http;
}
