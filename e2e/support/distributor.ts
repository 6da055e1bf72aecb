import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { listen, type Listening } from './loopback.ts';
import type { Phone } from './phone.ts';

/**
 * A UnifiedPush distributor with its push service. It sees only what a real one does, and holds each
 * message until a test delivers it.
 */
export class Distributor implements AsyncDisposable {
  /** The messages that have arrived, still encrypted. */
  readonly inbox: { token: string; id: string; body: string }[] = [];
  readonly acknowledged = new Set<string>();
  readonly tokens = new Set<string>();
  /** Makes it refuse registrations, for this reason. */
  refusal?: string;
  #service!: Listening;

  static async start(): Promise<Distributor> {
    const distributor = new Distributor();
    distributor.#service = await listen(
      createServer(async (request, response) => {
        const [token, body] = [request.url!.slice(1), (await buffer(request)).toString('base64')];
        const known = distributor.tokens.has(token);
        if (known) distributor.inbox.push({ token, id: randomUUID(), body });
        response.writeHead(known ? 201 : 410).end();
      }),
    );
    return distributor;
  }

  get origin(): string {
    return new URL(this.#service.url).origin;
  }

  /** Installs it on a phone. `endpointOf` can name another push service than its own. */
  async install(
    phone: Phone,
    endpointOf = (token: string) => this.#service.url + token,
  ): Promise<void> {
    phone.host.on('distributor', ({ action, token, id }) => {
      if (action === 'acknowledge') return void this.acknowledged.add(id);
      if (action === 'unregister') return void this.tokens.delete(token);
      if (!this.refusal) this.tokens.add(token);
      const answer = this.refusal ? { reason: this.refusal } : { endpoint: endpointOf(token) };
      void phone.host.tell('push', { token, ...answer });
    });
    await phone.install({ id: 'test.distributor', name: 'Pigeon' });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#service.close();
  }
}
