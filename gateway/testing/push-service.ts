import { createDecipheriv, createECDH, hkdfSync, randomBytes } from 'node:crypto';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import type { TestContext } from 'node:test';
import { listen } from '../../e2e/support/loopback.ts';
import { until } from './client.ts';

/** A device's keys, and its half of RFC 8291. It shares no code with the library that encrypts. */
export class Subscriber {
  readonly #ecdh = createECDH('prime256v1');
  readonly #auth: Buffer;

  constructor(privateKey?: string, auth = randomBytes(16).toString('base64url')) {
    if (privateKey) this.#ecdh.setPrivateKey(privateKey, 'base64url');
    else this.#ecdh.generateKeys();
    this.#auth = Buffer.from(auth, 'base64url');
  }

  get keys() {
    return { p256dh: this.#ecdh.getPublicKey('base64url'), auth: this.#auth.toString('base64url') };
  }

  decrypt(body: Buffer): string {
    const [salt, sender, record] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
    const derive = (secret: Buffer, salt: Buffer, info: Buffer | string, bytes: number) =>
      Buffer.from(hkdfSync('sha256', secret, salt, info, bytes));
    const info = Buffer.concat([Buffer.from('WebPush: info\0'), this.#ecdh.getPublicKey(), sender]);
    const secret = derive(this.#ecdh.computeSecret(sender), this.#auth, info, 32);
    const decipher = createDecipheriv(
      'aes-128-gcm',
      derive(secret, salt, 'Content-Encoding: aes128gcm\0', 16),
      derive(secret, salt, 'Content-Encoding: nonce\0', 12),
    ).setAuthTag(record.subarray(-16));
    const padded = Buffer.concat([decipher.update(record.subarray(0, -16)), decipher.final()]);
    return padded.subarray(0, padded.lastIndexOf(2)).toString();
  }
}

interface Received {
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  readonly bytes: number;
  readonly at: number;
  readonly message: any;
}

/** A push service on loopback. It answers with each of `answers` once, and otherwise with 201. */
export async function startPushService(t: TestContext) {
  const subscriber = new Subscriber();
  const received: Received[] = [];
  const answers: ((response: ServerResponse) => unknown)[] = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    const message = JSON.parse(subscriber.decrypt(body));
    const { url, headers } = request;
    received.push({ path: url!, headers, bytes: body.length, at: Date.now(), message });
    (answers.shift() ?? (() => response.writeHead(201).end()))(response);
  });
  const { url, close } = await listen(server);
  t.after(close);
  return {
    origin: new URL(url).origin,
    received,
    answers,
    address: (path = 'device') => ({ endpoint: url + path, keys: subscriber.keys }),
    /** Waits for this many pushes, and returns the text of each. */
    async texts(count: number): Promise<string[]> {
      await until(() => received.length >= count);
      return received.map(({ message }) => message.text);
    },
  };
}
