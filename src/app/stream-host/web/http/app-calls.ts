import { LIMITS } from '../../../../protocol/task-api';
import type { RestCall, RestResult } from '../../definitions';
import { Timer } from '../clock';
import type { AccountContext } from './account-context';
import { SILENCE_MS } from './endpoint';
import { AttemptError, contentTypeOf, failureOf, statusOf } from './failure';

const TOO_LARGE: RestResult = { status: 413, contentType: '', body: '' };

/** The single calls that the app makes for itself. None is retried or journaled. */
export class AppCalls {
  readonly #account: AccountContext;
  #reads = new AbortController();

  constructor(account: AccountContext) {
    this.#account = account;
  }

  request({ method, path, body = '{}' }: RestCall): Promise<RestResult> {
    return this.#inTurn(path, async () => {
      // OkHttp cannot send a write without a body, and the two hosts must send the same.
      const { response, text } = await this.#account.endpoint.call(
        method === 'GET' ? { method, path, signal: this.#reads.signal } : { method, path, body },
      );
      return { status: statusOf(response), contentType: contentTypeOf(response), body: text };
    });
  }

  /** Stores the file at `path` as the attachment `id`, whole or not at all. */
  download(id: string, path: string): Promise<RestResult> {
    return this.#inTurn(path, async () => {
      const call = new AbortController();
      const silence = new Timer(this.#account.environment.clock);
      const listen = (): void =>
        silence.set(SILENCE_MS, () =>
          call.abort(new AttemptError({ kind: 'transport', cause: 'timeout' })),
        );
      try {
        listen();
        const signal = AbortSignal.any([call.signal, this.#reads.signal]);
        const response = await this.#account.endpoint.open({ method: 'GET', path, signal });
        return await this.#store(id, response, listen);
      } finally {
        silence.clear();
        call.abort();
      }
    });
  }

  /** Fails the reads under way. A write is left to finish, because it may have arrived. */
  dropReads(): void {
    this.#reads.abort();
    this.#reads = new AbortController();
  }

  async #store(id: string, response: Response, onBytes: () => void): Promise<RestResult> {
    const head = { status: statusOf(response), contentType: contentTypeOf(response) };
    if (head.status !== 200 || !response.body) return { ...head, body: await response.text() };
    // A proxy's login page is a 200 too, but only the server adds a trace id.
    if (head.contentType.startsWith('text/html') && !response.headers.has('x-trace-id'))
      return { failure: 'unreachable' };
    const pieces: Uint8Array<ArrayBuffer>[] = [];
    let size = 0;
    const reader = response.body.getReader();
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      onBytes();
      size += read.value.length;
      if (size > LIMITS.attachmentBytes) return TOO_LARGE;
      pieces.push(read.value);
    }
    const bytes = new Uint8Array(await new Blob(pieces).arrayBuffer());
    await this.#account.environment.files.write(id, 0, bytes, true);
    return { ...head, body: '' };
  }

  /** Makes a call once its kind has a connection. A call with a `wait` parameter is a long poll. */
  async #inTurn(path: string, call: () => Promise<RestResult>): Promise<RestResult> {
    const { endpoint, connections } = this.#account;
    endpoint.checkPath(path);
    const { conversations, baseUrl } = endpoint.config;
    const isPoll = new URL(path, baseUrl).searchParams.has('wait');
    const lane = isPoll ? connections.polls : connections.fetches;
    try {
      return await (conversations ? lane.run(call) : call());
    } catch (error) {
      const failure = failureOf(error);
      return { failure: (failure.kind === 'transport' && failure.cause) || 'unreachable' };
    }
  }
}
