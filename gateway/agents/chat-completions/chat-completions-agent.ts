import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import type { AgentOptions, SettingValues } from '../../../src/protocol/agent-options.ts';
import type { AgentConversation } from '../agent-conversation.ts';
import type { Agent, AgentResult, AgentTask } from '../agent.ts';
import { checkOffered } from '../setting-values.ts';
import { explainConnection, serverError, type ModelSettings } from './errors.ts';
import { textPiecesOf } from './events.ts';
import { CHAT_FILE_TYPES, chatRefusalOf } from './files.ts';
import { messagesOf } from './messages.ts';
import { modelSetting, modelsIn } from './models.ts';
import { ReplyReader } from './reply-reader.ts';

const CONNECT_MS = 30_000;
const LIST_MS = 10_000;
const ERROR_BODY_CHARS = 256 * 1024;

/** A chat-completions server. Each task is one request, which is never repeated. */
export class ChatCompletionsAgent implements Agent {
  readonly accepts = CHAT_FILE_TYPES;
  readonly refusalOf = chatRefusalOf;
  readonly #url: URL;
  readonly #settings: ModelSettings;

  constructor(address: string, model: string, key?: string) {
    this.#url = new URL(address);
    this.#settings = { base: baseOf(this.#url), model, key: key?.trim() };
    this.#url.pathname = new URL(`${this.#settings.base}/chat/completions`).pathname;
  }

  /** A server that cannot list its models still offers the one that the gateway was started with. */
  async options(): Promise<AgentOptions> {
    const url = new URL(this.#url);
    url.pathname = url.pathname.replace(/chat\/completions$/, 'models');
    const listed = await this.#send(url, undefined, AbortSignal.timeout(LIST_MS))
      .then(modelsIn)
      .catch(() => []);
    return { settings: [modelSetting(this.#settings.model, listed)], commands: [] };
  }

  prepare({ conversation, settings }: AgentTask): Promise<void> {
    return this.configure(conversation, settings);
  }

  /** Only a new choice is checked, so that a message costs no second request. */
  async configure(conversation: AgentConversation, values: SettingValues): Promise<void> {
    const accepted = [this.#settings.model, conversation.settings()['model']];
    if (Object.entries(values).every(([id, value]) => id === 'model' && accepted.includes(value)))
      return;
    checkOffered((await this.options()).settings, values);
  }

  async run(task: AgentTask): Promise<AgentResult> {
    const { model = this.#settings.model } = task.conversation.settings();
    const settings = { ...this.#settings, model };
    const messages = await messagesOf(task.history(), task);
    const body = JSON.stringify({ model, messages, stream: true });
    const response = await this.#send(this.#url, body, task.signal).catch((error: unknown) => {
      throw new Error(explainConnection(error, this.#url));
    });
    try {
      await this.#checkStatus(response, settings);
      return await new ReplyReader(task.emit, settings).read(response);
    } finally {
      response.destroy();
    }
  }

  /** `fetch` is not used: it gives up after five silent minutes, and a local model can be slower. */
  #send(url: URL, body: string | undefined, signal: AbortSignal): Promise<IncomingMessage> {
    const request = this.#url.protocol === 'https:' ? httpsRequest : httpRequest;
    const { key } = this.#settings;
    const headers = {
      'content-type': 'application/json',
      ...(key && { authorization: `Bearer ${key}` }),
    };
    return new Promise((resolve, reject) => {
      // Connections are not reused, because a request that fails on a stale one cannot be repeated.
      request(url, { method: body ? 'POST' : 'GET', headers, signal, agent: false }, resolve)
        .on('socket', limitConnecting)
        .on('error', reject)
        .end(body);
    });
  }

  async #checkStatus(response: IncomingMessage, settings: ModelSettings): Promise<void> {
    const { statusCode = 0, headers } = response;
    if (statusCode === 200) return;
    // Following a redirect would send the conversation and the key somewhere that nobody chose.
    const target =
      statusCode < 400 && headers.location && URL.parse(headers.location, this.#url.href);
    if (target) {
      throw new Error(
        `The model server redirects to ${baseOf(target)}. Use that address, unless it is a login page`,
      );
    }
    let body = '';
    for await (const piece of textPiecesOf(response)) {
      if ((body += piece).length > ERROR_BODY_CHARS) break;
    }
    throw serverError(statusCode, body, settings);
  }
}

/** A plain HTTP server, such as llama.cpp, may never answer a TLS handshake. */
function limitConnecting(socket: Socket): void {
  const timeout = Object.assign(new Error('Timed out'), { code: 'ETIMEDOUT' });
  const timer = setTimeout(() => socket.destroy(timeout), CONNECT_MS).unref();
  for (const event of [socket instanceof TLSSocket ? 'secureConnect' : 'connect', 'close']) {
    socket.once(event, () => clearTimeout(timer));
  }
}

/** An address without its query, its password, or the endpoint that was pasted along with it. */
function baseOf({ origin, pathname }: URL): string {
  return origin + pathname.replace(/(\/+chat\/completions|(?<=\/v1)\/models)?(\/|%20)*$/, '');
}
