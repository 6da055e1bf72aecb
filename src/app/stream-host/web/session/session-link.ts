import { Session } from '../../../../protocol/session-api';
import { eventOf, type Frame } from '../../../../protocol/session-events';
import type { SessionRequest } from '../../definitions';
import type { TrackedSession, TrackingPhase } from '../../host-state';
import { sessionOf, sessionStream, USER_STREAM } from '../../journal-entry';
import { FollowedSession } from './followed-session';
import type { RequestKeeper } from '../http/held-request';
import { SessionSend } from './session-send';
import { SessionSocket, type SocketListener } from './session-socket';

/** Frames about the list of sessions, which matter whether or not their session is followed. */
const USER_LEVEL = ['session_list_update', 'session_title_updated', 'session_tree_status'];

/** Frames that are too frequent to be worth decoding here, and that change nothing for the host. */
const CONTENT = ['content_delta', 'thinking_delta', 'tool_call_args_delta'];

/** An account's side of the session protocol: which sessions are followed, and where frames go. */
export class SessionLink implements SocketListener {
  readonly socket: SessionSocket;
  /** The sessions that the host made, by conversation. */
  readonly created = new Map<string, number>();
  readonly #account: RequestKeeper;
  readonly #followed = new Map<number, FollowedSession>();
  /** The sessions that are no longer tracked, but may have unacknowledged entries. */
  readonly #released = new Set<number>();
  #tracked = new Set<number>();

  constructor(account: RequestKeeper) {
    this.#account = account;
    this.socket = new SessionSocket(account, this);
  }

  get state(): TrackedSession[] {
    const { journal } = this.#account;
    for (const id of this.#released) {
      if (this.#tracked.has(id) || !journal.holds(({ stream }) => sessionOf(stream) === id))
        this.#released.delete(id);
    }
    const tracked = [...this.#tracked].sort((a, b) => a - b).map((id) => this.follow(id));
    return [
      ...tracked.map((session) => ({
        sessionId: session.id,
        parentId: session.parentId,
        phase: this.#phase(session),
      })),
      ...[...this.#released].map((sessionId) => ({
        sessionId,
        phase: 'RECOVERY_PENDING' as const,
      })),
    ];
  }

  follow(id: number): FollowedSession {
    const session = this.#followed.get(id) ?? new FollowedSession(id, this.#account, this.socket);
    this.#followed.set(id, session);
    return session;
  }

  /** Makes a session for a message's conversation, and returns its id. */
  async create(request: SessionRequest, signal: AbortSignal): Promise<number> {
    const { conversationId, title, agent, folder: workspace, agentSession } = request;
    const agentId = agent && /^\d{1,15}$/.test(agent) ? Number(agent) : agent;
    const { endpoint } = this.#account;
    const { canCancel, takesConversationId = canCancel } = endpoint.config;
    const key = takesConversationId ? conversationId : undefined;
    const body = JSON.stringify({ conversationId: key, title, agentId, workspace, agentSession });
    const { id } = Session.parse(
      await endpoint.api({ method: 'POST', path: 'sessions', body, signal }),
    );
    this.created.set(conversationId, id);
    return id;
  }

  /** The app has found a session idle or deleted, and has stored that. */
  untrack(id: number): void {
    for (const [conversationId, made] of this.created)
      if (made === id) this.created.delete(conversationId);
    this.#followed.get(id)?.requestSnapshot();
  }

  /** Decides which sessions are tracked and whether the socket is open, and lets each act. */
  advance(): void {
    const { environment, endpoint } = this.#account;
    for (const session of this.#followed.values()) {
      if (environment.foreground || this.#tracked.has(session.id)) session.advance();
    }
    const tracked = this.#findTracked();
    for (const id of this.#tracked) if (!tracked.has(id)) this.#released.add(id);
    if ([...tracked].some((id) => !this.#tracked.has(id))) this.#account.advance();
    this.#tracked = tracked;
    for (const session of this.#followed.values()) {
      if (tracked.has(session.id) || (session.subscribed && environment.foreground)) continue;
      session.detach();
      if (!session.subscribed) this.#followed.delete(session.id);
    }
    const watching = endpoint.config.sessions || this.#followed.size > 0;
    const wanted = tracked.size > 0 || (watching && environment.foreground);
    this.socket.want(wanted && this.#account.reachable);
  }

  onOpen(): void {
    this.#account.journal.append(USER_STREAM, { kind: 'attached' });
    this.#account.advance();
  }

  onClose(tooLarge: boolean): void {
    for (const session of this.#followed.values()) session.detach();
    for (const send of this.#sends()) send.onSocketClosed(tooLarge);
  }

  onFrame(frame: Frame, data: string): void {
    const { journal, environment } = this.#account;
    const { type, sessionId } = frame;
    const session = sessionId === undefined ? undefined : this.#followed.get(sessionId);
    const record = { kind: 'event', type, data } as const;
    if (!session || !(this.#tracked.has(session.id) || environment.foreground)) {
      const userLevel =
        USER_LEVEL.includes(type) || (sessionId === undefined && type !== 'auth_refreshed');
      if (userLevel && environment.foreground) journal.append(USER_STREAM, record);
      return;
    }
    journal.append(sessionStream(session.id), record);
    const event = CONTENT.includes(type) ? undefined : eventOf(frame);
    if (!event) return;
    for (const send of this.#sends()) send.receive(event);
    session.receive(event);
    if (event.type === 'subagent_session_created') this.#adopt(event.childSessionId, session);
    if (event.type === 'side_session_created') this.#adopt(event.sideSessionId, session);
    this.#account.advance();
  }

  #adopt(id: number, parent: FollowedSession): void {
    const child = this.follow(id);
    child.parentId ??= parent.id;
    if (child.run.kind === 'idle') child.run = { kind: 'starting' };
  }

  /** Those with work of their own, and all their ancestors. */
  #findTracked(): Set<number> {
    const sending = new Set(this.#sends().map(({ sessionId }) => sessionId));
    const tracked = new Set<number>();
    for (const session of this.#followed.values()) {
      if (!session.busy && !sending.has(session.id)) continue;
      let each: FollowedSession | undefined = session;
      for (; each && !tracked.has(each.id); each = this.#followed.get(each.parentId ?? NaN))
        tracked.add(each.id);
    }
    return tracked;
  }

  #phase({ id, run, held }: FollowedSession): TrackingPhase {
    if (run.kind === 'running') return 'ACTIVE';
    const sending = this.#sends().some(({ sessionId }) => sessionId === id);
    return run.kind === 'starting' || held || sending ? 'STARTING' : 'TERMINAL';
  }

  #sends(): SessionSend[] {
    return [...this.#account.requests.values()].filter((request) => request instanceof SessionSend);
  }
}
