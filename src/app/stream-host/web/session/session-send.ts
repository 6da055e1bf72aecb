import { MAO_FRAME_BYTES, MessagePage } from '../../../../protocol/session-api';
import type { SessionEvent } from '../../../../protocol/session-events';
import type { Attachment, SessionRequest } from '../../definitions';
import type { LinkState } from '../../host-state';
import type { Answer } from '../../journal-entry';
import { Timer } from '../clock';
import type { FollowedSession } from './followed-session';
import { HeldRequest, type RequestKeeper } from '../http/held-request';
import { checkHistory } from './history-check';
import { MaoImages } from './mao-images';
import type { SessionSocket } from './session-socket';
import type { Rejected } from '../http/failure';

/** How long a frame may go unacknowledged before its socket is given up. */
const ACK_MS = 20_000;

/** An account's sessions, as a message needs them. */
interface Sessions {
  readonly socket: SessionSocket;
  readonly created: Map<string, number>;
  create(request: SessionRequest, signal: AbortSignal): Promise<number>;
  follow(id: number): FollowedSession;
}

/**
 * One message of the session protocol.
 *
 *     unsent ─▶ in_flight ─▶ accepted ─▶ finished
 *        ▲          ▼ socket lost, or a run with no acknowledgement
 *        └───── in_doubt ─▶ accepted, or `unconfirmed` until the user says
 */
export class SessionSend extends HeldRequest<SessionRequest> {
  readonly blocking = true;
  #delivery: SessionRequest['delivery'] | 'in_flight';
  #afterMessageId?: number;
  #session?: FollowedSession;
  /** Whether the server may have had it before, so that sending it may be a repeat. */
  #wasInDoubt = false;
  #cancelSent = false;
  /** Whether Mao has begun a run under its id without saving it, as it does for a queued text. */
  #displaced = false;
  /** The ids of the messages that frames have shown to be someone else's. */
  readonly #others = new Set<number>();
  readonly #images: MaoImages;
  readonly #ack: Timer;
  readonly #sessions: Sessions;

  constructor(account: RequestKeeper, request: SessionRequest, sessions: Sessions) {
    super(account, request);
    this.#sessions = sessions;
    this.#delivery = request.delivery;
    this.#afterMessageId = request.afterMessageId;
    this.#images = new MaoImages(account.endpoint);
    this.#ack = new Timer(account.environment.clock);
  }

  /** The session that it keeps tracked. */
  get sessionId(): number | undefined {
    return this.waitingForUser ? undefined : this.#session?.id;
  }

  get accepted(): boolean {
    return this.#delivery === 'accepted';
  }

  override get state(): LinkState {
    const { socket } = this.#sessions;
    const own = super.state;
    const onSocket = own.kind === 'live' || own.kind === 'connecting';
    return onSocket && socket.state !== 'open' ? { kind: socket.link } : own;
  }

  answer(answer: Answer): void {
    this.#session?.answer(answer);
  }

  /** Sends an unconfirmed message again, because the user says that it did not arrive. */
  resend(): void {
    if (!this.is('unconfirmed')) return;
    this.#delivery = 'unsent';
    this.restart();
  }

  override advance(): void {
    // The message was never sent, so the server need not confirm the Stop.
    if (this.stopped && this.#delivery === 'unsent')
      return this.end({ kind: 'finished', outcome: 'cancelled' });
    super.advance();
  }

  override close(): void {
    super.close();
    this.#ack.clear();
  }

  onSocketClosed(tooLarge: boolean): void {
    this.#cancelSent = false;
    if (this.#delivery !== 'in_flight') return;
    this.#forgetStart();
    this.#setDelivery('in_doubt');
    if (tooLarge) this.end({ kind: 'rejected', code: 'too_large', error: '' });
  }

  /** Takes a frame of any session, before that session handles it. */
  receive(event: SessionEvent): void {
    const session = this.#session;
    if (!session || event.sessionId !== session.id || this.#delivery === 'accepted') return;
    const { requestId } = this.request;
    if (event.type === 'user_message_saved' && event.tempEventId === requestId) {
      // Mao's refusals go to every device, so one that came before may have been another's.
      this.#accept(event.messageId);
      if (this.waitingForUser) this.restart();
    } else if (event.type === 'user_message_saved' || event.type === 'queue_message_consumed') {
      if (event.messageId !== undefined) this.#others.add(event.messageId);
    } else if (this.#delivery === 'in_flight') {
      this.#receiveInFlight(session, event);
    }
  }

  #receiveInFlight(session: FollowedSession, event: SessionEvent): void {
    const { requestId } = this.request;
    if (event.type === 'error' && (event.executionId ?? requestId) === requestId) {
      session.run = { kind: 'idle' };
      this.#setDelivery('unsent');
      if (event.code === 'cancelled') this.end({ kind: 'finished', outcome: 'cancelled' });
      else if (event.code === 'unknown_session') this.#sessionGone(event.message);
      else
        this.handleFailure({
          kind: 'refused',
          status: 0,
          error: event.message,
          traceId: event.trace_id,
        });
    } else if (event.type === 'session_already_running') {
      if (session.run.kind === 'starting') session.run = { kind: 'idle' };
      this.#setDelivery('unsent');
    } else if (event.executionId === requestId) {
      if (this.#sessions.socket.idempotent) return this.#accept();
      if (event.type !== 'session_status') return;
      this.#displaced = true;
      this.#setDelivery('in_doubt');
    }
  }

  protected override rejected(failure: Rejected): void {
    // Attaching again makes the app fetch the session, and so learn that it is gone.
    if (failure.code === 'session_gone' && this.#session?.gone === undefined)
      this.#session?.detach();
    super.rejected(failure);
  }

  protected override async sendFile(
    file: Attachment,
    bytes: Blob,
    signal: AbortSignal,
  ): Promise<void> {
    if (this.#sessions.socket.idempotent) return super.sendFile(file, bytes, signal);
    await this.#images.upload(file, bytes, signal);
  }

  protected step(): void {
    if (this.#delivery === 'unsent' && this.queued) return this.setState({ kind: 'queued' });
    const sessions = this.#sessions;
    const sessionId = this.request.sessionId ?? sessions.created.get(this.request.conversationId);
    if (sessionId === undefined) return this.attempt((signal) => this.#createSession(signal));
    const session = (this.#session = sessions.follow(sessionId));
    if (session.gone !== undefined) return this.#sessionGone(session.gone);
    if (!session.upToDate)
      return this.setState({ kind: this.#delivery === 'accepted' ? 'live' : 'connecting' });

    if (this.#delivery === 'accepted') return this.#watch(session);
    if (this.#delivery === 'in_doubt') return this.#resolveDoubt(session);
    if (this.#delivery === 'in_flight') return;
    if (this.upload()) return;
    if (!session.free) return this.setState({ kind: 'queued' });
    this.setState({ kind: 'connecting' });
    this.attempt((signal) => this.#send(session, signal));
  }

  async #createSession(signal: AbortSignal): Promise<void> {
    const sessionId = await this.#sessions.create(this.request, signal);
    this.record({ kind: 'session_created', sessionId });
    this.resetBackOff();
  }

  async #send(session: FollowedSession, signal: AbortSignal): Promise<void> {
    const { socket } = this.#sessions;
    const { requestId: eventId, text: content, attachments } = this.request;
    const files = socket.idempotent
      ? { attachments: attachments.map(({ id }) => id) }
      : { images: this.#images.urlsOf(attachments) };
    const frame = JSON.stringify({
      type: 'send_message',
      sessionId: session.id,
      data: { content, eventId, ...(attachments.length ? files : {}) },
    });
    if (!socket.idempotent && new Blob([frame]).size > MAO_FRAME_BYTES) {
      return this.end({ kind: 'rejected', code: 'too_large', error: '' });
    }
    const known = socket.idempotent ? [] : (await this.#fetchMessages(session, 1, signal)).messages;
    if (this.#delivery !== 'unsent') return;
    this.#afterMessageId = Math.max(0, ...known.map(({ id }) => id));
    this.record({ kind: 'sending', sessionId: session.id, afterMessageId: this.#afterMessageId });
    await this.account.journal.whenDurable();
    signal.throwIfAborted();
    if (!session.upToDate || !session.free || this.#delivery !== 'unsent') return;
    this.#displaced = false;
    this.#delivery = 'in_flight';
    session.run = { kind: 'starting', executionId: eventId };
    this.#ack.set(ACK_MS, () => socket.fail());
    socket.send(frame);
  }

  #resolveDoubt(session: FollowedSession): void {
    const { requestId } = this.request;
    if (!this.#sessions.socket.idempotent) {
      return this.attempt((signal) => this.#consultHistory(session, signal));
    } else if (session.run.executionId === requestId) {
      this.#accept();
    } else if (this.stopped && !this.#cancelSent) {
      // The frame may yet arrive, so have the server remember that it is cancelled.
      this.#cancelSent = true;
      session.cancel(requestId);
      return session.requestSnapshot();
    } else {
      this.#setDelivery('unsent');
    }
    this.advance();
  }

  async #consultHistory(session: FollowedSession, signal: AbortSignal): Promise<void> {
    const { requestId, text } = this.request;
    const underItsId = this.#displaced || session.run.executionId === requestId;
    const page = await this.#fetchMessages(session, 50, signal);
    signal.throwIfAborted();
    if (this.#delivery !== 'in_doubt') return;
    const check = checkHistory(page, text, this.#afterMessageId, this.#others);
    const absent = check.kind === 'absent';
    if (check.kind === 'found') this.#accept(check.messageId);
    // The run may well be this message's, so the Stop must reach it.
    else if (this.stopped && underItsId && !absent) this.#accept();
    else if (this.stopped || (absent && (underItsId || session.run.kind === 'idle')))
      this.#setDelivery('unsent');
    else this.setState({ kind: 'unconfirmed' });
  }

  #sessionGone(error: string): void {
    this.rejected({ kind: 'rejected', code: 'session_gone', error });
  }

  #watch(session: FollowedSession): void {
    const { run } = session;
    const { requestId } = this.request;
    const ours = (run.executionId ?? requestId) === requestId;
    if (ours && run.kind !== 'idle') {
      if (this.stopped) session.stop(requestId);
      return this.setState({ kind: 'live' });
    }
    // If another run has followed ours, the history will tell how ours ended.
    const ending =
      ours && run.kind === 'idle'
        ? { outcome: run.outcome ?? 'failed', error: run.error }
        : undefined;
    this.end({ kind: 'finished', outcome: 'completed', ...ending });
  }

  async #fetchMessages(
    { id }: FollowedSession,
    rounds: number,
    signal: AbortSignal,
  ): Promise<MessagePage> {
    const path = `sessions/${id}/messages?roundLimit=${rounds}`;
    return MessagePage.parse(await this.account.endpoint.api({ method: 'GET', path, signal }));
  }

  #accept(messageId?: number): void {
    const repeat =
      this.#delivery === 'in_flight' && this.#wasInDoubt && this.#sessions.socket.idempotent;
    this.#delivery = 'accepted';
    this.#ack.clear();
    this.record({ kind: 'accepted', messageId });
    // The server may have acknowledged a repeat whose run is long over.
    if (repeat) this.#forgetStart();
  }

  #setDelivery(delivery: 'unsent' | 'in_doubt'): void {
    this.#wasInDoubt ||= this.#delivery === 'in_doubt';
    this.#delivery = delivery;
    this.#ack.clear();
  }

  #forgetStart(): void {
    if (this.#session?.run.kind !== 'starting') return;
    this.#session.run = { kind: 'idle' };
    this.#session.requestSnapshot();
  }
}
