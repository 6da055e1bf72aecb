import { decodeJson } from '../../../../protocol/lenient';
import { SESSION_SOCKET } from '../../../../protocol/session-api';
import { Frame } from '../../../../protocol/session-events';
import type { AccountState } from '../../host-state';
import type { AccountContext } from '../http/account-context';
import { Timer } from '../clock';

const PING_MS = 25_000;
const PONG_MS = 40_000;
const CONNECT_MS = 10_000;
const LONGEST_BACK_OFF_MS = 30_000;
const NOT_AUTHENTICATED = 1003;
const TOO_LARGE = 1009;

export interface SocketListener {
  onOpen(): void;
  onFrame(frame: Frame, text: string): void;
  onClose(tooLarge: boolean): void;
}

/** An account's one WebSocket: it authenticates, pings and reconnects, and passes on the rest. */
export class SessionSocket {
  state: AccountState['socket'] = 'closed';
  /** Whether the server never runs an `eventId` twice. */
  idempotent = false;

  readonly #account: AccountContext;
  readonly #listener: SocketListener;
  readonly #backOff: Timer;
  readonly #deadline: Timer;
  readonly #pingTimer: Timer;
  #socket?: WebSocket;
  /** How many connections have failed since it was last open. */
  #failures = 0;
  #wanted = false;
  /** Older servers want the token in the URL. That is tried second, and kept only if it works. */
  #tokenInQuery = false;
  #queryIsNext = false;
  #styleKnown = false;
  #refreshed = false;
  #refreshing = false;

  constructor(account: AccountContext, listener: SocketListener) {
    this.#account = account;
    this.#listener = listener;
    const { clock } = account.environment;
    this.#backOff = new Timer(clock);
    this.#deadline = new Timer(clock);
    this.#pingTimer = new Timer(clock);
  }

  /** The state of the work that waits for it to open. */
  get link(): 'connecting' | 'reconnecting' | 'lost' {
    return this.#failures === 0 ? 'connecting' : this.#failures <= 3 ? 'reconnecting' : 'lost';
  }

  /** Keeps it open, or closed. */
  want(wanted: boolean): void {
    this.#wanted = wanted;
    if (!wanted) this.retryNow(true);
    else if (!this.#socket && !this.#backOff.pending && !this.#refreshing) this.#connect();
  }

  retryNow(dropConnections: boolean): void {
    this.#backOff.clear();
    if (dropConnections) this.#drop();
  }

  send(frame: object | string): void {
    this.#socket?.send(typeof frame === 'string' ? frame : JSON.stringify(frame));
  }

  /** Gives up on a socket that seems open but does not answer. */
  fail(tooLarge = false): void {
    this.#backOff.set(Math.min(1000 * 2 ** this.#failures++, LONGEST_BACK_OFF_MS), () =>
      this.want(this.#wanted),
    );
    this.#drop(tooLarge);
    this.#account.probe.recheck();
    this.#account.advance();
  }

  #connect(): void {
    const { endpoint } = this.#account;
    const { token = '' } = endpoint.tokens;
    if (!this.#styleKnown) this.#tokenInQuery = this.#queryIsNext;
    this.#queryIsNext = false;
    let socket: WebSocket;
    try {
      const url = endpoint.resolve(SESSION_SOCKET);
      if (this.#tokenInQuery)
        url.search = new URLSearchParams({ token, client: 'android' }).toString();
      socket = this.#socket = new WebSocket(url.href.replace(/^http/, 'ws'));
    } catch {
      return this.fail();
    }
    this.#enter('connecting');
    this.#deadline.set(CONNECT_MS, () => this.fail());
    // Sent even with a token in the URL, because a server that ignores that one waits for this.
    socket.onopen = () => this.send({ type: 'auth', token, client: 'android' });
    socket.onmessage = ({ data }) => typeof data === 'string' && this.#receive(data);
    socket.onclose = ({ code }) =>
      code === NOT_AUTHENTICATED ? this.#onAuthRejected(token) : this.fail(code === TOO_LARGE);
  }

  #receive(text: string): void {
    const frame = decodeJson(Frame, text);
    if (frame?.type === 'pong') return this.#deadline.clear();
    if (frame?.type !== 'connected') {
      if (frame && this.state === 'open') this.#listener.onFrame(frame, text);
    } else if (this.state !== 'open') {
      this.idempotent = frame.data?.['idempotentSend'] === true;
      this.#failures = 0;
      this.#styleKnown = true;
      this.#refreshed = false;
      this.#enter('open');
      this.#deadline.clear();
      this.#pingTimer.set(PING_MS, () => this.#ping());
      this.#listener.onOpen();
    }
  }

  #ping(): void {
    this.send({ type: 'ping' });
    // Counted from the ping, so that a timer that ran late does not blame the socket.
    this.#deadline.set(PONG_MS - PING_MS, () => this.fail());
    this.#pingTimer.set(PING_MS, () => this.#ping());
  }

  #onAuthRejected(token: string): void {
    const tryQuery = !this.#styleKnown && !this.#tokenInQuery;
    this.#queryIsNext = tryQuery;
    this.#refreshing = !tryQuery;
    this.#drop();
    if (tryQuery) return this.want(this.#wanted);

    const refresh = this.#refreshed
      ? Promise.resolve(false)
      : this.#account.endpoint.refresh(token);
    void refresh
      .then(
        (refreshed) => {
          this.#refreshed = refreshed;
          if (!refreshed) this.#account.requireSignIn();
        },
        () => this.fail(),
      )
      .then(() => {
        this.#refreshing = false;
        this.want(this.#wanted);
      });
  }

  #drop(tooLarge = false): void {
    const socket = this.#socket;
    if (!socket) return;
    this.#socket = undefined;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    this.#deadline.clear();
    this.#pingTimer.clear();
    this.#enter('closed');
    this.#listener.onClose(tooLarge);
  }

  #enter(state: AccountState['socket']): void {
    this.state = state;
    this.#account.environment.changed();
  }
}
