/**
 * What can happen to the events of a stream: SSE events, or the frames that a server sends on a
 * WebSocket. `after` events pass first; without it, the fault comes before the answer's headers.
 */
export type StreamFault =
  /** The connection is reset. */
  | { readonly kind: 'reset'; readonly after?: number }
  /** The stream ends in good order, but early. */
  | { readonly kind: 'close'; readonly after?: number }
  /** The connection stays open, and nothing more ever comes. */
  | { readonly kind: 'mute'; readonly after?: number }
  /** What the server said is kept back until the fault is lifted. */
  | { readonly kind: 'hold'; readonly after?: number }
  /** Each piece is late. */
  | { readonly kind: 'slow'; readonly ms: number }
  /** Events arrive in pieces of this size, whatever they cut through. */
  | { readonly kind: 'split'; readonly bytes: number }
  /** Each event is spelt another way. An empty result drops it. */
  | { readonly kind: 'respell'; readonly respell: (event: string) => string };

/** The proxy answers in the server's place, and the server sees nothing. */
export type AnswerFault =
  | {
      readonly kind: 'status';
      readonly status: number;
      /** Text is sent as HTML, as a proxy's error page is, and anything else as JSON. */
      readonly body?: string | object;
      readonly headers?: Readonly<Record<string, string>>;
    }
  /** The proxy's own login has expired, and it says so with a redirect or with a page. */
  | { readonly kind: 'login-redirect' | 'login-page' };

/** The connection is reset before the server gets the request, or just after it has acted on it. */
export interface LossFault {
  readonly kind: 'lose-request' | 'lose-answer';
}

/** Everything that the proxy can do wrong. */
export type Fault = StreamFault | AnswerFault | LossFault;

/** A submit in the task protocol. To a server with no `conversations` feature, also a reconnect. */
export const MESSAGE = /^POST \/message$/;
/** Following a task whose id is known. */
export const EVENTS = /^GET \/tasks\/[^/]+\/events/;
/** A task's stream, whichever way it is opened. */
export const STREAM = new RegExp(`${MESSAGE.source}|${EVENTS.source}`);
/** A change to a conversation, or its deletion. */
export const CHANGE = /^(PATCH|DELETE) \/conversations\//;
/** Either of the task protocol's cancel routes. */
export const CANCEL = /^POST \/(tasks|requests)\/[^/]+\/cancel$/;
/** An answer to an ask in the task protocol. */
export const ANSWER = /^POST \/tasks\/[^/]+\/answers$/;
/** An attachment's upload. */
export const UPLOAD = /^PUT \/attachments\//;
/** The opening of the session protocol's socket. */
export const SOCKET = /^WS /;
/** A submit in the session protocol. */
export const SEND_FRAME = /^FRAME send_message$/;
/** A page of a session's history. */
export const HISTORY = /^GET \/api\/v1\/sessions\/\d+\/messages/;

/** A fault that is in force. */
export class Injection<F extends Fault = Fault> {
  readonly fault: F;
  /** How many requests have met it. */
  hits = 0;
  #remaining: number;
  readonly #on: RegExp;
  readonly #lifted = Promise.withResolvers<undefined>();

  constructor(fault: F, on = /./, times = Infinity) {
    this.fault = fault;
    this.#on = on;
    this.#remaining = times;
  }

  /** Settles when the fault is lifted. */
  get lifted(): Promise<undefined> {
    return this.#lifted.promise;
  }

  /** Counts a request against the fault, if it applies. */
  take(line: string): boolean {
    if (this.#remaining === 0 || !this.#on.test(line)) return false;
    this.#remaining--;
    this.hits++;
    return true;
  }

  /** Spares later requests, and lets go of what was held. */
  lift(): void {
    this.#remaining = 0;
    this.#lifted.resolve(undefined);
  }
}

/** Whether the proxy answers by itself under this fault. */
export function isAnswerFault(fault: Fault): fault is AnswerFault {
  return fault.kind === 'status' || fault.kind === 'login-redirect' || fault.kind === 'login-page';
}

/** What the proxy says under a fault. */
export function answerOf(fault: AnswerFault): {
  status: number;
  headers: Record<string, string>;
  body: string;
} {
  switch (fault.kind) {
    case 'login-redirect':
      return answerOf({ kind: 'status', status: 302, headers: { location: '/login.html' } });
    case 'login-page':
      return answerOf({ kind: 'status', status: 200, body: '<!doctype html><h1>Log in</h1>' });
    case 'status': {
      const { status, body = '' } = fault;
      const html = typeof body === 'string';
      const headers = {
        'content-type': html ? 'text/html' : 'application/json',
        'access-control-allow-origin': '*',
        'access-control-expose-headers': '*',
        ...fault.headers,
      };
      return { status, headers, body: html ? body : JSON.stringify(body) };
    }
  }
}
