import Fastify from 'fastify';
import { WebSocketServer, type WebSocket } from 'ws';
import type { Run, TestAgent } from './test-agent.ts';

interface MaoSession {
  id: number;
  user: string;
  title: string;
  phase: string;
  parentId?: number;
  executionId?: string;
  run?: Run;
  messages: { id: number; role: string; content: string; createdAt: string }[];
  todos: object[];
  /** Frames to repeat on a subscribe, by request id, and what takes each one's answer. */
  asks: Map<string, { frame: [string, object]; settle(answer: any): void }>;
}

/** Its times have no zone, and lose their seconds when those are zero. */
const TIME = '2026-08-21T10:16';

/**
 * A server that is as unforgiving as Mao's source says Mao is: it runs a repeated `eventId` again,
 * replays nothing, puts errors inside HTTP 200, sends every event to every socket, closes an idle
 * one, and takes the token either in the query (August) or in the first frame (November).
 */
export class MaoServer implements AsyncDisposable {
  static readonly PASSWORD = 'correct horse';
  readonly sessions = new Map<number, MaoSession>();
  /** The number of each user's current tokens. Raising it expires the access token. */
  generation = 1;
  refreshWorks = true;
  idleMs = 90_000;
  /** The reason of each close that it has made. */
  readonly closes: string[] = [];
  readonly #agent: TestAgent;
  readonly #auth: 'query' | 'frame';
  readonly #http = Fastify({ forceCloseConnections: true });
  readonly #sockets = new Map<WebSocket, string>();
  readonly #upgrades = new WebSocketServer({ server: this.#http.server, maxPayload: 1 << 20 });
  #lastId = 100;

  private constructor(agent: TestAgent, auth: 'query' | 'frame') {
    this.#agent = agent;
    this.#auth = auth;
  }

  static async start(agent: TestAgent, auth: 'query' | 'frame'): Promise<MaoServer> {
    const server = new MaoServer(agent, auth);
    server.#route();
    server.#upgrades.on('connection', (socket, { url }) => server.#accept(socket, url!));
    await server.#http.listen({ host: '127.0.0.1', port: 0 });
    return server;
  }

  get url(): string {
    return `${this.#http.listeningOrigin}/`;
  }

  create(user: string, title: string, parentId?: number): MaoSession {
    const session = {
      id: ++this.#lastId,
      user,
      title,
      parentId,
      phase: 'IDLE',
      messages: [],
      todos: [],
      asks: new Map(),
    };
    this.sessions.set(session.id, session);
    return session;
  }

  /** The session in which a text was sent. */
  sessionOf(prompt: string): MaoSession {
    return [...this.sessions.values()].find(({ messages }) =>
      messages.some(({ content }) => content === prompt),
    )!;
  }

  save(session: MaoSession, role: string, content: string): number {
    session.messages.push({ id: ++this.#lastId, role, content, createdAt: TIME });
    return this.#lastId;
  }

  /** Starts a run, as any of the user's devices might. */
  begin(session: MaoSession, content: string, executionId = `run-${++this.#lastId}`): Run {
    session.executionId = executionId;
    this.emit(session, 'user_message_saved', {
      messageId: this.save(session, 'USER', content),
      tempEventId: executionId,
    });
    this.#enter(session, 'RUNNING');
    const run: Run = this.#agent.begin(content, {
      say: (delta) => this.emit(session, 'content_delta', { delta, executionId }),
      ask: async (toolName) =>
        (await this.ask(session, 'tool_approval_request', { toolName })).approved
          ? 'allow'
          : 'deny',
      finish: () => {
        this.save(session, 'ASSISTANT', session.run!.reply);
        this.emit(session, 'message_end', { executionId });
        this.#enter(session, 'COMPLETED');
      },
      fail: (message) => {
        this.emit(session, 'error', { message, executionId });
        this.#enter(session, 'FAILED');
      },
      attach: (started) => (session.run = started),
    });
    return run;
  }

  spawn(parent: MaoSession, title: string): Run {
    const child = this.create(parent.user, title, parent.id);
    this.emit(parent, 'subagent_session_created', { childSessionId: child.id, title });
    return this.begin(child, title);
  }

  /** Resolves to the frame that answers it. */
  ask(session: MaoSession, type: string, data: object): Promise<any> {
    const requestId = `ask-${++this.#lastId}`;
    this.emit(session, type, { requestId, ...data });
    return new Promise((settle) =>
      session.asks.set(requestId, { frame: [type, { requestId, ...data }], settle }),
    );
  }

  emit({ id: sessionId, user }: MaoSession, type: string, data: object): void {
    for (const [socket, owner] of this.#sockets)
      if (owner === user) socket.send(JSON.stringify({ type, sessionId, data }));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const socket of this.#upgrades.clients) socket.terminate();
    await this.#http.close();
  }

  #enter(session: MaoSession, phase: string): void {
    session.phase = phase;
    this.emit(session, 'session_status', { phase, executionId: session.executionId });
    this.emit(session, 'session_list_update', { phase });
  }

  #userOf(token?: string | null): string | undefined {
    return new RegExp(`^(?:Bearer )?access-(\\w+)-${this.generation}$`).exec(token ?? '')?.[1];
  }

  #route(): void {
    const ok = (data?: unknown) => ({ code: 0, message: 'ok', data });
    const login = (username: string) =>
      ok({
        accessToken: `access-${username}-${this.generation}`,
        refreshToken: `refresh-${username}`,
        user: { username },
      });
    const view = ({ id, title, phase }: MaoSession) => ({
      id,
      title,
      phase,
      agentId: 1,
      createdAt: TIME,
      updatedAt: TIME,
    });
    this.#http.addHook('onRequest', async ({ method }, reply) => {
      reply.headers({
        'access-control-allow-origin': '*',
        'access-control-allow-headers': 'authorization, *',
        'access-control-allow-methods': '*',
      });
      if (method === 'OPTIONS') await reply.status(204).send();
    });
    this.#http.get('/api/v1/auth/features', () => ok({ feishuEnabled: false }));
    this.#http.post('/api/v1/auth/login', ({ body }: any) =>
      body.password === MaoServer.PASSWORD
        ? login(body.username)
        : { code: 1005, message: 'wrong password' },
    );
    this.#http.post('/api/v1/auth/refresh', ({ body }: any) =>
      this.refreshWorks
        ? login(body.refreshToken.split('-')[1])
        : { code: 1003, message: 'expired' },
    );
    this.#http.route({
      method: ['GET', 'POST', 'PATCH'],
      url: '/api/v1/*',
      handler: ({ method, headers, params, query, body }: any, reply) => {
        const user = this.#userOf(headers.authorization);
        if (!user) return reply.status(401).send({ code: 1001, message: 'not logged in' });
        const [kind, id, part] = params['*'].split('/');
        const own = [...this.sessions.values()].filter((session) => session.user === user);
        if (kind === 'agents') return ok([{ id: 1, name: 'Mao', isDefault: true }]);
        if (kind === 'users') return ok({ username: user });
        if (!id)
          return ok(
            method === 'POST'
              ? view(this.create(user, body.title))
              : own.filter(({ parentId }) => !parentId).map(view),
          );
        const session = own.find((each) => each.id === Number(id));
        if (!session) return { code: 3002, message: 'session not found' };
        if (part === 'subagents')
          return ok(own.filter(({ parentId }) => parentId === session.id).map(view));
        if (part !== 'messages')
          return ok(part ? (part === 'todos' ? session.todos : []) : view(session));
        const before = session.messages.filter(
          (message) => message.id < Number(query.beforeMessageId ?? Infinity),
        );
        const from =
          before.filter(({ role }) => role === 'USER').at(-Number(query.roundLimit ?? 5))?.id ?? 0;
        return ok({
          messages: before.filter((message) => message.id >= from),
          hasMore: before.some((message) => message.id < from),
        });
      },
    });
  }

  #accept(socket: WebSocket, url: string): void {
    const close = (code: number, reason: string) => {
      this.closes.push(reason);
      socket.close(code, reason);
    };
    const admit = (token?: string | null) => {
      const user = this.#userOf(token);
      if (!user) return close(1003, 'Missing or invalid token');
      this.#sockets.set(socket, user);
      for (const [each, owner] of this.#sockets) {
        if (each === socket || (this.#auth === 'query' && owner === user))
          each.send('{"type":"connected","sessionId":null,"data":{}}');
      }
    };
    const idle = setTimeout(() => close(1001, 'idle timeout'), this.idleMs);
    socket.on('error', () => socket.terminate());
    socket.on('close', () => this.#sockets.delete(socket)).on('close', () => clearTimeout(idle));
    socket.on('message', (bytes) => {
      idle.refresh();
      const frame = JSON.parse(String(bytes));
      if (this.#sockets.has(socket)) this.#handle(socket, frame);
      else if (this.#auth === 'frame') admit(frame.type === 'auth' ? frame.token : undefined);
    });
    if (this.#auth === 'query') admit(new URLSearchParams(url.split('?')[1]).get('token'));
  }

  #handle(socket: WebSocket, frame: any): void {
    if (frame.type === 'ping') return socket.send('{"type":"pong","sessionId":null,"data":{}}');
    const session = this.sessions.get(frame.sessionId);
    if (!session || session.user !== this.#sockets.get(socket)) return;
    const executionId = session.phase === 'RUNNING' ? session.executionId : undefined;
    const requestId = frame.requestId ?? frame.data?.requestId;
    const ask = session.asks.get(requestId);
    if (frame.type === 'subscribe') {
      this.emit(session, 'session_snapshot', { phase: session.phase, executionId });
      for (const { frame } of session.asks.values()) this.emit(session, ...frame);
    } else if (frame.type === 'send_message') {
      if (executionId) this.emit(session, 'session_already_running', { executionId });
      else this.begin(session, frame.data.content, frame.data.eventId);
    } else if (frame.type === 'cancel' && executionId) {
      session.run!.cancel();
      this.#enter(session, 'CANCELLED');
    } else if (ask) {
      session.asks.delete(requestId);
      this.emit(
        session,
        frame.type === 'tool_approval' ? 'tool_approval_resolved' : 'ask_user_questions_cancelled',
        { requestId, approved: frame.approved },
      );
      ask.settle(frame);
    }
  }
}
