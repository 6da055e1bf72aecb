import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { WebSocketServer, type WebSocket } from 'ws';
import { listen } from '../support/loopback.ts';

export interface Arrival {
  /** `POST /message`, `WS /api/ws/stream` or `FRAME subscribe`. */
  readonly line: string;
  readonly headers?: IncomingMessage['headers'];
  readonly body?: unknown;
  readonly response?: ServerResponse;
  readonly socket?: WebSocket;
}

/**
 * A server that answers nothing by itself: it lists what arrives, for a scenario to answer.
 * Unless `probes` is set, it cuts an offline host's probe, as a missing network would.
 */
export async function scriptedServer(probes = false) {
  const arrivals: Arrival[] = [];
  const server = createServer(async (request, response) => {
    response.shouldKeepAlive = false;
    if (request.url!.includes('/barrier')) return void response.end();
    if (request.url!.endsWith('/info') && !probes) return void response.destroy();
    const body = await text(request).catch(() => '');
    const json = request.headers['content-type']?.startsWith('application/json');
    arrivals.push({
      line: `${request.method} ${request.url}`,
      headers: request.headers,
      body: json ? JSON.parse(body) : body,
      response,
    });
  });
  new WebSocketServer({ server }).on('connection', (socket, { url }) => {
    arrivals.push({ line: `WS ${url}`, socket });
    socket.on('error', () => socket.terminate());
    socket.on('message', (bytes) => {
      const body = JSON.parse(String(bytes));
      arrivals.push({ line: `FRAME ${body.type}`, body });
    });
  });
  return { ...(await listen(server)), arrivals };
}
