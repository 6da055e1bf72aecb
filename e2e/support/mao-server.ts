import { setTimeout as delay } from 'node:timers/promises';
import { WebSocketServer, type WebSocket } from 'ws';
import { maoRoutes } from './mao-routes.ts';
import type { Run, TestAgent } from './test-agent.ts';

export interface MaoMessage {
  id: number;
  role: string;
  content: string;
  images?: string[];
}

export interface MaoSession {
  id: number;
  user: string;
  title: string;
  /** A sub-agent that has not started has none. */
  phase: string | null;
  parentId?: number;
  archived?: boolean;
  /** The run that holds the session. A cancelled one does so until it has wound down. */
  executionId?: string;
  executionError?: string;
  run?: Run;
  /** The text of the model's current step. It is stored only when the step ends. */
  step: string;
  /** Texts that wait on the server for the run to end. */
  queue: string[];
  /** A text that has left the queue. The next `send_message` runs it, whatever that says. */
  consumed?: string;
  messages: MaoMessage[];
  todos: object[];
  /** Frames to repeat on a subscribe, by request id, and what takes each one's answer. */
  asks: Map<string, { frame: [string, object]; settle(answer: any): void }>;
}

/** A tool that a step calls, with the file that it changes. */
interface MaoTool {
  name: string;
  result: string;
  change?: { path: string; beforeContent: string; afterContent: string };
}

const ACTIVE = ['RUNNING', 'WAITING_APPROVAL'];
const WIND_DOWN_MS = 200;
const QUEUE_DELAY_MS = 500;
/** Mao handles a socket's frames concurrently, so a `subscribe` can overtake those before it. */
const OVERTAKEN_MS = 5;

/**
 * A server that is as unforgiving as Mao: it runs a repeated `eventId` again, replays nothing, sends
 * every event to every socket and closes an idle one. With the token in the query it is Mao's August
 * version, which asks a phone for no approval. With the token in the first frame it is November's.
 */
export class MaoServer implements AsyncDisposable {
  static readonly PASSWORD = 'correct horse';
  readonly sessions = new Map<number, MaoSession>();
  /** The number of each user's current tokens. Raising it expires the access token. */
  generation = 1;
  refreshWorks = true;
  supportsVision = true;
  idleMs = 90_000;
  /** The reason of each close that it has made. */
  readonly closes: string[] = [];
  /** The type of each frame that it has sent about a session. */
  readonly emitted: string[] = [];
  readonly #agent: TestAgent;
  readonly #auth: 'query' | 'frame';
  readonly #http = maoRoutes(this, MaoServer.PASSWORD);
  readonly #sockets = new Map<WebSocket, string>();
  readonly #upgrades = new WebSocketServer({ server: this.#http.server, maxPayload: 1 << 20 });
  #lastId = 100;
  #stall?: Promise<unknown>;

  private constructor(agent: TestAgent, auth: 'query' | 'frame') {
    this.#agent = agent;
    this.#auth = auth;
  }

  static async start(agent: TestAgent, auth: 'query' | 'frame'): Promise<MaoServer> {
    const server = new MaoServer(agent, auth);
    server.#upgrades.on('connection', (socket, { url }) => server.#accept(socket, url!));
    await server.#http.listen({ host: '127.0.0.1', port: 0 });
    return server;
  }

  get url(): string {
    return `${this.#http.listeningOrigin}/`;
  }

  userOf(token?: string | null): string | undefined {
    return new RegExp(`^(?:Bearer )?access-(\\w+)-${this.generation}$`).exec(token ?? '')?.[1];
  }

  create(user: string, title: string, parentId?: number): MaoSession {
    const session = {
      id: ++this.#lastId,
      user,
      title,
      parentId,
      phase: parentId ? null : 'IDLE',
      step: '',
      queue: [],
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

  save(session: MaoSession, role: string, content: string, more?: object): number {
    session.messages.push({ id: ++this.#lastId, role, content, ...more });
    return this.#lastId;
  }

  /** Keeps cancelled runs winding down, and consumed texts from starting, until the result is called. */
  stall(): () => void {
    const { promise, resolve } = Promise.withResolvers<undefined>();
    this.#stall = promise;
    return () => resolve(undefined);
  }

  /** Saves a message and starts its run, as any of the user's devices might. */
  begin(
    session: MaoSession,
    content: string,
    eventId = this.#newId('run'),
    images?: string[],
  ): Run {
    const messageId = this.save(session, 'USER', content, { images });
    this.emit(session, 'user_message_saved', { messageId, tempEventId: eventId });
    return this.#run(session, content, eventId);
  }

  /** Stores the model's step with the results of its tools, and begins the next. */
  nextStep(session: MaoSession, ...tools: MaoTool[]): void {
    const { executionId } = session;
    const calls = tools.map((tool) => ({ ...tool, id: this.#newId('call') }));
    this.save(session, 'ASSISTANT', session.step, {
      toolCalls: JSON.stringify(calls.map(({ id, name }) => ({ id, function: { name } }))),
      fileChanges: tools.flatMap(({ change }) => change ?? []),
    });
    for (const { id, name, result } of calls) {
      const call = { executionId, tool_call_id: id, tool_name: name };
      const status = /^\{.*("error":|"exit_code":[^0])/.test(result) ? 'error' : 'success';
      this.emit(session, 'tool_call_start', call);
      this.emit(session, 'tool_call_result', { ...call, result, status });
      this.save(session, 'TOOL', result, { toolCallId: id });
    }
    this.#beginStep(session);
  }

  /** Announces a sub-agent, which has not started. */
  announce(parent: MaoSession, title: string): MaoSession {
    const child = this.create(parent.user, title, parent.id);
    this.emit(parent, 'subagent_session_created', { childSessionId: child.id, title });
    return child;
  }

  spawn(parent: MaoSession, title: string): Run {
    return this.begin(this.announce(parent, title), title);
  }

  /** Resolves to the frame that answers it. */
  ask(session: MaoSession, type: string, data: object): Promise<any> {
    const requestId = this.#newId('ask');
    this.emit(session, type, { requestId, ...data });
    return new Promise((settle) =>
      session.asks.set(requestId, { frame: [type, { requestId, ...data }], settle }),
    );
  }

  /** Stops the run, as any of the user's devices might. */
  cancel(session: MaoSession): void {
    if (!ACTIVE.includes(session.phase ?? '')) return;
    session.run!.cancel();
    this.enter(session, 'CANCELLED');
    void this.#after(WIND_DOWN_MS).then(() => this.#release(session));
  }

  enter(session: MaoSession, phase: string): void {
    session.phase = phase;
    this.emit(session, 'session_status', { phase, executionId: session.executionId });
    this.emit(session, 'session_list_update', { phase });
  }

  emit({ id: sessionId, user }: Pick<MaoSession, 'id' | 'user'>, type: string, data: object): void {
    this.emitted.push(type);
    for (const [socket, owner] of this.#sockets)
      if (owner === user) socket.send(JSON.stringify({ type, sessionId, data }));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const socket of this.#upgrades.clients) socket.terminate();
    await this.#http.close();
  }

  #newId(kind: string): string {
    return `${kind}-${++this.#lastId}`;
  }

  #after(ms: number): Promise<unknown> {
    return Promise.all([delay(ms), this.#stall]);
  }

  #run(session: MaoSession, content: string, executionId: string): Run {
    session.executionId = executionId;
    this.enter(session, 'RUNNING');
    this.#beginStep(session);
    const end = (phase: string, error?: string) => {
      session.executionError = error;
      this.enter(session, phase);
      this.#release(session);
    };
    return this.#agent.begin(content, {
      say: (delta) => {
        session.step += delta;
        this.emit(session, 'content_delta', { delta, executionId });
      },
      ask: (toolName) => this.#askApproval(session, toolName),
      finish: () => {
        this.save(session, 'ASSISTANT', session.step);
        this.emit(session, 'message_end', { executionId });
        end('COMPLETED');
      },
      fail: (message) => {
        this.emit(session, 'error', { message, executionId });
        end('FAILED', message);
      },
      attach: (started) => (session.run = started),
    });
  }

  #beginStep(session: MaoSession): void {
    session.step = '';
    this.emit(session, 'thinking_start', { executionId: session.executionId });
  }

  async #askApproval(session: MaoSession, toolName: string): Promise<'allow' | 'deny'> {
    this.enter(session, 'WAITING_APPROVAL');
    // August's version asks the desktop alone.
    if (this.#auth === 'query') return new Promise(() => undefined);
    const { approved } = await this.ask(session, 'tool_approval_request', { toolName });
    this.enter(session, 'RUNNING');
    return approved ? 'allow' : 'deny';
  }

  #release(session: MaoSession): void {
    session.executionId = undefined;
    session.asks.clear();
    const content = (session.consumed = session.queue.shift());
    if (content === undefined) return;
    const messageId = String(this.save(session, 'USER', content));
    this.emit(session, 'queue_message_consumed', { messageId, content });
    void this.#after(QUEUE_DELAY_MS).then(() =>
      this.#send(session, { content, eventId: this.#newId('run') }),
    );
  }

  #send(session: MaoSession, { content, eventId, images }: any): void {
    const { executionId, consumed } = session;
    session.consumed = undefined;
    if (executionId) this.emit(session, 'session_already_running', { executionId });
    else if (images?.length && !this.supportsVision)
      this.emit(session, 'error', { message: 'The model takes no images' });
    else if (consumed === undefined) this.begin(session, content, eventId, images);
    else this.#run(session, consumed, eventId);
  }

  #accept(socket: WebSocket, url: string): void {
    const close = (code: number, reason: string) => {
      this.closes.push(reason);
      socket.close(code, reason);
    };
    let user: string | undefined;
    const admit = (token?: string | null) => {
      user = this.userOf(token);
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
      if (!user) {
        if (this.#auth === 'frame') admit(frame.type === 'auth' ? frame.token : undefined);
      } else if (frame.type === 'ping') socket.send('{"type":"pong","sessionId":null,"data":{}}');
      else if (frame.type === 'subscribe') this.#handle(user, frame);
      else if (frame.sessionId) setTimeout(() => this.#handle(user!, frame), OVERTAKEN_MS);
    });
    if (this.#auth === 'query') admit(new URLSearchParams(url.split('?')[1]).get('token'));
  }

  #handle(user: string, frame: any): void {
    const session = this.sessions.get(frame.sessionId);
    if (session?.user !== user)
      return this.emit({ id: frame.sessionId, user }, 'error', { message: 'session not found' });
    const requestId = frame.requestId ?? frame.data?.requestId;
    const ask = session.asks.get(requestId);
    if (frame.type === 'subscribe') {
      const { phase, executionId } = session;
      this.emit(session, 'session_snapshot', { phase, executionId });
      for (const { frame } of session.asks.values()) this.emit(session, ...frame);
    } else if (frame.type === 'send_message') {
      this.#send(session, frame.data);
    } else if (frame.type === 'cancel') {
      this.cancel(session);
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
