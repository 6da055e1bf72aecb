import { readFile } from 'node:fs/promises';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { text as textOf } from 'node:stream/consumers';
import { createParser } from 'eventsource-parser';
import * as z from 'zod/mini';
import { decodeJson, lenient } from '../../src/protocol/lenient.ts';
import type { StoredFile } from '../store/attachments.ts';
import type { Agent, AgentResult, AgentTask, Turn } from './agent.ts';

const text = lenient(z.string());
const Chunk = z.object({
  choices: lenient(
    z.array(
      z.object({
        delta: lenient(z.object({ content: text, reasoning_content: text, reasoning: text })),
        finish_reason: text,
      }),
    ),
  ),
  usage: lenient(z.record(z.string(), z.unknown())),
  error: lenient(
    z.union([
      z.string(),
      z.pipe(
        z.object({ message: z.string() }),
        z.transform((e) => e.message),
      ),
    ]),
  ),
});

/** A chat-completions server. Each task is one request, which is never repeated. */
export class OpenAiAgent implements Agent {
  readonly accepts = ['image/*', 'text/*', 'application/json'];
  readonly #url: URL;
  readonly #model: string;
  readonly #key?: string;

  constructor(baseUrl: string, model: string, key?: string) {
    this.#url = new URL(baseUrl);
    this.#url.pathname = this.#url.pathname.replace(/\/*$/, '/chat/completions');
    this.#model = model;
    this.#key = key?.trim();
  }

  async run(task: AgentTask): Promise<AgentResult> {
    const messages = (await Promise.all([...task.history(), task].map(messagesOf))).flat();
    const response = await this.#post({ model: this.#model, messages, stream: true }, task.signal);
    if (response.statusCode !== 200) {
      const body = await textOf(response);
      const cause = decodeJson(Chunk, body)?.error ?? body.slice(0, 500);
      throw new Error(`The model server answered ${response.statusCode}: ${cause}`);
    }

    let finished = false;
    let usage: Record<string, unknown> | undefined;
    const parser = createParser({
      onEvent({ data }) {
        const chunk = decodeJson(Chunk, data);
        if (chunk?.error) throw new Error(chunk.error);
        const { delta, finish_reason } = chunk?.choices?.[0] ?? {};
        task.emit({ type: 'thinking', text: delta?.reasoning_content ?? delta?.reasoning ?? '' });
        task.emit({ type: 'delta', text: delta?.content ?? '' });
        usage = chunk?.usage ?? usage;
        finished ||= data === '[DONE]' || Boolean(finish_reason);
      },
    });
    for await (const piece of response.setEncoding('utf8')) parser.feed(piece);
    if (!finished) throw new Error('The model server closed the connection before the reply ended');
    return { usage };
  }

  /** Not `fetch`, which gives up after five silent minutes: a local model can take longer. */
  #post(body: object, signal: AbortSignal): Promise<IncomingMessage> {
    const request = this.#url.protocol === 'https:' ? httpsRequest : httpRequest;
    const headers = {
      'content-type': 'application/json',
      ...(this.#key && { authorization: `Bearer ${this.#key}` }),
    };
    return new Promise((resolve, reject) => {
      // A new connection each time, because a request that fails on a stale one cannot be repeated.
      request(this.#url, { method: 'POST', headers, signal, agent: false }, resolve)
        .on('error', (cause) => reject(new Error(`Cannot reach ${this.#url.origin}`, { cause })))
        .end(JSON.stringify(body));
    });
  }
}

async function messagesOf({ text, files, reply }: Turn): Promise<object[]> {
  const images = files.filter(({ type }) => type.startsWith('image/'));
  const documents = await Promise.all(files.filter((file) => !images.includes(file)).map(quote));
  const prompt = [...documents, text].join('\n\n');
  const parts = [{ type: 'text', text: prompt }, ...(await Promise.all(images.map(imagePart)))];
  const asked = { role: 'user', content: images.length ? parts : prompt };
  return reply === undefined ? [asked] : [asked, { role: 'assistant', content: reply }];
}

async function quote({ name, path }: StoredFile): Promise<string> {
  return `File ${name}:\n${new TextDecoder().decode(await readFile(path))}`;
}

async function imagePart({ type, path }: StoredFile): Promise<object> {
  const url = `data:${type};base64,${await readFile(path, 'base64')}`;
  return { type: 'image_url', image_url: { url } };
}
