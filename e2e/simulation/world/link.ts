import { request as httpRequest, type IncomingMessage } from 'node:http';
import { duplexPair } from 'node:stream';
import { answerOf, type AnswerFault } from '../../support/faults.ts';
import { Dice } from './dice.ts';
import type { GatewayMachine } from './gateway-machine.ts';
import { running, type World } from './world.ts';

/** What can go wrong with a request. */
export const WEATHERS = [
  'loseRequest',
  'loseAnswer',
  'late',
  'double',
  'proxy',
  'mute',
  'cutShort',
  'split',
] as const;
export type Weather = (typeof WEATHERS)[number];

const PROXY_ANSWERS: AnswerFault[] = [
  ...[403, 404, 404, 404, 410, 429, 500, 502, 503].map(
    (status) => ({ kind: 'status', status, body: 'Proxy' }) as const,
  ),
  { kind: 'status', status: 200, body: { status: 'ok' } },
  { kind: 'login-page' },
];

export interface Call {
  readonly method: string;
  readonly path: string;
  readonly headers: Record<string, string>;
  readonly body?: string;
}

/** Where an answer's pieces go. */
interface Receiver {
  head(status: number, headers: any): void;
  data(bytes: Buffer): void;
  end(): void;
  reset(): void;
}

const ignore = () => undefined;
const NOBODY: Receiver = { head: ignore, data: ignore, end: ignore, reset: ignore };

/** The network between one device and the gateway, whose real HTTP server gets every byte. */
export class Link {
  up = true;
  /** The share of the requests that meets each weather. */
  readonly weather = new Map<Weather, number>();
  /** The weather for the next request whose path ends so. */
  readonly aimed = new Map<string, Weather>();
  readonly #dice: Dice;
  readonly #open = new Set<() => void>();

  constructor(
    readonly name: string,
    readonly world: World,
    readonly gateway: GatewayMachine,
  ) {
    this.#dice = new Dice(`${world.seed} link ${name}`);
  }

  /** Resets every open connection. */
  cut(): void {
    for (const reset of [...this.#open]) reset();
  }

  readonly fetch = (url: any, { method = 'GET', headers, body, signal }: any): Promise<Response> =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const process = running.getStore()!;
      if (!process.alive) return;
      const call = {
        method,
        path: url.pathname + url.search,
        headers: Object.fromEntries(headers),
        body,
      };
      const weather = this.#weatherFor(call);
      const hangUp = new AbortController();
      let stream: ReadableStreamDefaultController | undefined;
      let due = 0;

      const close = (reason?: unknown): void => {
        if (!this.#open.delete(reset)) return;
        hangUp.abort();
        if (!reason) stream?.close();
        else if (process.alive) (stream?.error.bind(stream) ?? reject)(reason);
      };
      const reset = (): void => close(new TypeError('Failed to fetch'));
      /** What the server sends arrives a little later, and in order. */
      const arrive = (effect: () => void): void => {
        due = Math.max(due, this.world.now + this.#dice.span(2, 120));
        process.after(due - this.world.now, () => this.#open.has(reset) && effect());
      };
      const receiver: Receiver = {
        head: (status, headers) =>
          arrive(() =>
            resolve(
              new Response(new ReadableStream({ start: (each) => void (stream = each) }), {
                status,
                headers,
              }),
            ),
          ),
        data: (bytes) => arrive(() => stream!.enqueue(bytes)),
        end: () => arrive(close),
        reset: () => arrive(reset),
      };
      this.#open.add(reset);
      signal?.addEventListener('abort', () => close(signal.reason));
      this.world.log(
        this.name,
        `${method} ${call.path} ${body ?? ''} ${this.up ? (weather ?? '') : 'down'}`,
      );
      if (this.up) this.#carry(call, weather, receiver, hangUp.signal);
      else receiver.reset();
    });

  #weatherFor({ path }: Call): Weather | undefined {
    const [end = '', aimed] = [...this.aimed].find(([end]) => path.endsWith(end)) ?? [];
    this.aimed.delete(end);
    return aimed ?? [...this.weather].find(([, share]) => this.#dice.chance(share))?.[0];
  }

  /** A request that has left arrives even if its sender has given up or died since. */
  #carry(call: Call, weather: Weather | undefined, receiver: Receiver, hungUp: AbortSignal): void {
    const dice = this.#dice;
    const send = (ms: number, to: Receiver, signal: AbortSignal) =>
      this.world.outside.after(ms, () => this.#exchange(call, to, signal));
    const soon = dice.span(2, 120);
    const late = dice.span(500, 120_000);
    let pieces = dice.below(4);
    switch (weather) {
      case 'loseRequest':
        return dice.chance(0.7) ? receiver.reset() : undefined;
      case 'loseAnswer':
        return void send(soon, { ...NOBODY, head: receiver.reset, reset: receiver.reset }, hungUp);
      case 'late':
        return void send(late, receiver, hungUp);
      case 'double':
        send(dice.chance(0.5) ? soon : late, NOBODY, AbortSignal.abort());
        return void send(soon, receiver, hungUp);
      case 'proxy':
        return this.#answerAsProxy(call, dice.pick(PROXY_ANSWERS)!, receiver);
      case 'mute':
        return void send(
          soon,
          { ...NOBODY, head: receiver.head, data: (bytes) => pieces-- > 0 && receiver.data(bytes) },
          hungUp,
        );
      case 'cutShort': {
        const data = (bytes: Buffer): void => {
          if (pieces-- > 0) return receiver.data(bytes);
          receiver.data(bytes.subarray(0, dice.below(bytes.length)));
          (dice.chance(0.5) ? receiver.reset : receiver.end)();
        };
        return void send(soon, { ...receiver, data }, hungUp);
      }
      case 'split': {
        const data = (bytes: Buffer): void => {
          const at = dice.below(bytes.length);
          for (const piece of [bytes.subarray(0, at), bytes.subarray(at)]) receiver.data(piece);
        };
        return void send(soon, { ...receiver, data }, hungUp);
      }
      default:
        send(soon, receiver, hungUp);
    }
  }

  #answerAsProxy({ path }: Call, fault: AnswerFault, receiver: Receiver): void {
    const { status, headers, body } = answerOf(fault);
    if (status === 404 && path.endsWith('/cancel')) this.world.reach('a Stop met a proxy’s 404');
    receiver.head(status, headers);
    receiver.data(Buffer.from(body));
    receiver.end();
  }

  #exchange(call: Call, receiver: Receiver, hungUp: AbortSignal): void {
    const [near, far] = duplexPair();
    if (!this.gateway.accept(call, far, receiver.reset)) return receiver.reset();
    this.world.outside.release(() => near.destroy());
    const { method, path, headers, body } = call;
    const request = httpRequest({ method, path, headers, createConnection: () => near as any });
    if (body) request.setHeader('content-length', Buffer.byteLength(body));
    request.on('error', receiver.reset).end(body);
    request.on('response', (response: IncomingMessage) => {
      receiver.head(response.statusCode!, response.headers);
      response.on('error', receiver.reset).on('end', receiver.end);
      response.on('data', (bytes) => {
        this.world.log(
          'gateway',
          `${response.statusCode} to ${this.name}'s ${path} ${JSON.stringify(`${bytes}`)}`,
        );
        receiver.data(bytes);
      });
    });
    far.on('close', () => near.push(null));
    const hangUp = () =>
      this.world.outside.after(this.#dice.span(2, 120), () => this.gateway.hangUp(far));
    if (hungUp.aborted) hangUp();
    else hungUp.addEventListener('abort', hangUp);
  }
}
