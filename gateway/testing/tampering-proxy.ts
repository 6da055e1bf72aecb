import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { listen, type Listening } from '../../e2e/support/loopback.ts';

/** A request on its way to the gateway. A tamperer may change any of it. */
export interface Passing {
  method: string;
  url: URL;
  headers: Headers;
  /** Parsed, if it is JSON. */
  body: any;
}

/** Makes the answer to a request. `forward` gets the gateway's. */
export type Tamperer = (request: Passing, forward: () => Promise<Response>) => Promise<Response>;

/** A server that is the gateway in all but the requests that match, such as `^POST /message`. */
export function tamper(gatewayUrl: string, route: RegExp, tamperer: Tamperer): Promise<Listening> {
  const server = createServer(async (incoming, outgoing) => {
    const closed = new AbortController();
    outgoing.on('close', () => closed.abort());
    try {
      const [sent, headers] = [await text(incoming), new Headers()];
      for (const name of ['authorization', 'content-type', 'last-event-id']) {
        if (incoming.headers[name]) headers.set(name, String(incoming.headers[name]));
      }
      const json = headers.get('content-type') === 'application/json';
      const request: Passing = {
        method: incoming.method!,
        url: new URL(incoming.url!.slice(1), gatewayUrl),
        headers,
        body: json ? JSON.parse(sent) : sent || undefined,
      };
      const forward = () =>
        fetch(request.url, {
          ...request,
          body: json ? JSON.stringify(request.body) : request.body,
          signal: closed.signal,
        });
      const matches = route.test(`${request.method} ${incoming.url}`);
      const answer = await (matches ? tamperer(request, forward) : forward());
      outgoing.writeHead(answer.status, { 'content-type': answer.headers.get('content-type')! });
      await pipeline(Readable.from(answer.body ?? []), outgoing);
    } catch {
      outgoing.destroy();
    }
  });
  return listen(server);
}

/** Changes the request. */
export function asking(change: (request: Passing) => unknown): Tamperer {
  return (request, forward) => (change(request), forward());
}

/** Changes a successful answer's JSON in place. */
export function answering(change: (body: any, request: Passing) => unknown): Tamperer {
  return async (request, forward) => {
    const answer = await forward();
    if (!answer.ok) return answer;
    const body = await answer.json();
    change(body, request);
    return Response.json(body);
  };
}
