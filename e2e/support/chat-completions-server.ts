import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { listen, type Listening } from './loopback.ts';
import type { TestAgent } from './test-agent.ts';

/** Serves a test agent as a streaming chat-completions server, for `--openai`. */
export function serveChatCompletions(agent: TestAgent): Promise<Listening> {
  const server = createServer(async (request, response) => {
    if (request.method === 'GET') {
      const data = agent.settings['model']?.map((id) => ({ id }));
      return void response.end(JSON.stringify({ data }));
    }
    const body = await json(request).catch(() => undefined);
    if (!body) return void response.destroy();
    const { messages } = body as { messages: { content: string }[] };
    const send = (data: object) => response.write(`data: ${JSON.stringify(data)}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    const run = agent.begin(messages.at(-1)!.content, {
      say: (content) => send({ choices: [{ index: 0, delta: { content } }] }),
      think: (reasoning_content) => send({ choices: [{ index: 0, delta: { reasoning_content } }] }),
      finish() {
        send({ choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] });
        response.end('data: [DONE]\n\n');
      },
      fail(message) {
        send({ error: { message } });
        response.end();
      },
    });
    response.on('close', () => run.cancel());
  });
  return listen(server);
}
