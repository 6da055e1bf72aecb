import { mayConnect } from '../../../../protocol/cleartext';
import { decodeJson } from '../../../../protocol/lenient';
import { ApiCode, apiCodeOf, Envelope, Login, SESSION_API } from '../../../../protocol/session-api';
import type { ServerConfig, Tokens } from '../../definitions';
import type { Environment } from '../environment';
import { expectSuccess, AttemptError } from './failure';

/** A connection that misses three heartbeats is taken to be broken. */
export const SILENCE_MS = 45_000;

/** The slowest upload that is given time to finish, in bytes a millisecond. */
const SLOWEST_UPLOAD = 20;

const AUTH_CODES: number[] = [ApiCode.notLoggedIn, ApiCode.tokenExpired, ApiCode.invalidToken];

const GONE_CODES: number[] = [ApiCode.sessionNotFound, ApiCode.forbidden];

export interface Call {
  readonly method: string;
  readonly path: string;
  /** JSON, a file, or a form that holds one. */
  readonly body?: string | Blob | FormData;
  readonly headers?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
}

/** One server as one user reaches it. Its token goes nowhere else. */
export class Endpoint {
  config: ServerConfig;
  tokens: Tokens;
  tokenRevision = 0;
  readonly #environment: Environment;
  #refreshing?: Promise<boolean>;

  constructor(config: ServerConfig, environment: Environment) {
    this.config = config;
    this.tokens = { token: config.token, refreshToken: config.refreshToken };
    this.#environment = environment;
  }

  configure(config: ServerConfig): void {
    if (config.baseUrl !== this.config.baseUrl)
      throw new Error('A server cannot change its address');
    const { token, refreshToken } = config;
    if (token !== this.config.token || refreshToken !== this.config.refreshToken) {
      this.tokens = { token, refreshToken };
    }
    this.config = config;
  }

  /** Throws if a path would take the token outside the server's prefix. */
  checkPath(path: string): void {
    const base = new URL(this.config.baseUrl);
    if (!new URL(path, base).href.startsWith(base.href)) {
      throw new Error('The path leaves the server’s prefix');
    }
  }

  /** The URL of a path, if the token may go there. */
  resolve(path: string): URL {
    this.checkPath(path);
    const url = new URL(path, this.config.baseUrl);
    if (!mayConnect(url, this.config.allowCleartext)) {
      throw new AttemptError({ kind: 'transport', cause: 'cleartext' });
    }
    return url;
  }

  /** Starts a call. The caller limits how long it may take. */
  async open({ method, path, body, headers, signal }: Call): Promise<Response> {
    const all = new Headers({ ...this.config.headers, ...headers });
    if (this.tokens.token) all.set('authorization', `Bearer ${this.tokens.token}`);
    if (typeof body === 'string') all.set('content-type', 'application/json');
    return fetch(this.resolve(path), {
      method,
      body,
      signal,
      headers: all,
      redirect: 'manual',
      cache: 'no-store',
    });
  }

  /** Makes a whole call within a time limit. If the token is refused, it refreshes once. */
  async call(call: Call): Promise<{ response: Response; text: string }> {
    const { token } = this.tokens;
    const first = await this.#once(call);
    const code = call.path.startsWith(SESSION_API) && decodeJson(Envelope, first.text)?.code;
    const refused = first.response.status === 401 || AUTH_CODES.some((each) => each === code);
    return refused && (await this.refresh(token)) ? this.#once(call) : first;
  }

  /** The body of a call that succeeded. Anything else is thrown as a `AttemptError`. */
  async expect(call: Call): Promise<string> {
    const { response, text } = await this.call(call);
    await expectSuccess(response, this.#environment.clock.now());
    return text;
  }

  /** The `data` of a session-protocol call, whose errors may arrive inside HTTP 200. */
  async api(call: Call): Promise<unknown> {
    const { response, text } = await this.call({ ...call, path: SESSION_API + call.path });
    const envelope = decodeJson(Envelope, text);
    if (envelope && call.path.startsWith('sessions/') && GONE_CODES.includes(envelope.code))
      throw new AttemptError({ kind: 'rejected', code: 'session_gone', error: envelope.message });
    await expectSuccess(response, this.#environment.clock.now());
    if (!envelope) throw new AttemptError({ kind: 'transport' });
    if (AUTH_CODES.includes(envelope.code)) throw new AttemptError({ kind: 'sign_in' });
    if (envelope.code !== ApiCode.ok)
      throw new AttemptError({ kind: 'refused', status: 200, error: envelope.message });
    return envelope.data;
  }

  /** Replaces a token that was refused. False if the server will not; it throws if it cannot be asked. */
  refresh(refused: string | undefined): Promise<boolean> {
    if (refused !== this.tokens.token) return Promise.resolve(true);
    return (this.#refreshing ??= this.#refresh().finally(() => (this.#refreshing = undefined)));
  }

  async #refresh(): Promise<boolean> {
    const { refreshToken } = this.tokens;
    if (!refreshToken) return false;
    const body = JSON.stringify({ refreshToken });
    const { response, text } = await this.#once({
      method: 'POST',
      path: `${SESSION_API}auth/refresh`,
      body,
    });
    if (response.status >= 500 || response.status === 429)
      throw new AttemptError({ kind: 'transport' });
    const login = Login.safeParse(decodeJson(Envelope, text)?.data).data;
    if (!login) {
      // A proxy's bare status says nothing about the token, unless it asks for a login itself.
      if (apiCodeOf(text) || response.status <= 399 || [401, 444].includes(response.status))
        return false;
      throw new AttemptError({ kind: 'transport' });
    }
    this.tokens = { token: login.accessToken, refreshToken: login.refreshToken ?? refreshToken };
    this.tokenRevision++;
    this.#environment.changed();
    return true;
  }

  async #once(call: Call): Promise<{ response: Response; text: string }> {
    const limit = new AbortController();
    const file = call.body instanceof FormData ? call.body.get('file') : call.body;
    const bytes = file instanceof Blob ? file.size : 0;
    const cancel = this.#environment.clock.after(SILENCE_MS + bytes / SLOWEST_UPLOAD, () =>
      limit.abort(new AttemptError({ kind: 'transport', cause: 'timeout' })),
    );
    try {
      const signal = AbortSignal.any(call.signal ? [limit.signal, call.signal] : [limit.signal]);
      const response = await this.open({ ...call, signal });
      return { response, text: await response.clone().text() };
    } finally {
      cancel();
    }
  }
}
