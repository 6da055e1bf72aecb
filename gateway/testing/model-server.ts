import { createServer, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import type { TestContext } from 'node:test';
import { listen } from '../../e2e/support/loopback.ts';

export type Answer = (response: ServerResponse, body: any) => unknown;

export const DONE = 'data: [DONE]\n\n';

export const event = (data: unknown): string => `data: ${JSON.stringify(data)}\n\n`;

export const chunk = (delta: object, finish_reason: string | null = null): string =>
  event({ choices: [{ index: 0, delta, finish_reason }] });

export const said = (content: unknown, finishReason?: string): string =>
  chunk({ content }, finishReason);

/** Sends each piece as an HTTP chunk of its own, which the reader gets separately. */
export const streams =
  (...pieces: (string | Buffer)[]): Answer =>
  async (response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const piece of pieces) {
      await new Promise((sent) => response.write(piece, () => setImmediate(sent)));
    }
    response.end();
  };

export const answers =
  (status: number, body: unknown, headers = {}): Answer =>
  (response) =>
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));

/** A chat-completions server that records its requests. The test may replace `answer`. */
export async function modelServer(t: TestContext, answer = streams(said('OK', 'stop'), DONE)) {
  const requests: { url?: string; authorization?: string; messages: any[] }[] = [];
  const server = await listen(
    createServer(async (request, response) => {
      const body: any = request.method === 'GET' ? {} : await json(request);
      requests.push({ url: request.url, authorization: request.headers.authorization, ...body });
      model.answer(response, body);
    }),
  );
  t.after(server.close);
  const model = { url: server.url, requests, answer };
  return model;
}
