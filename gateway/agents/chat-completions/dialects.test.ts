import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createServer } from 'node:https';
import { createServer as createTcpServer } from 'node:net';
import { test, type TestContext } from 'node:test';
import { listen } from '../../../e2e/support/loopback.ts';
import { messageOf } from '../../errors.ts';
import {
  answers,
  chunk,
  DONE,
  event,
  modelServer,
  said,
  streams,
  type Answer,
} from '../../testing/model-server.ts';
import type { AgentEvent, AgentTask } from '../agent.ts';
import { ChatCompletionsAgent } from './chat-completions-agent.ts';

const KEY = 'sk-test-0123456789';
const PAGE =
  '<html>\r\n<head><title>502 Bad Gateway</title></head>\r\n<body><center><h1>502 Bad Gateway</h1></center></body></html>';

type Outcome = Partial<Record<'delta' | 'thinking' | 'notice' | 'cutOff' | 'error', string>>;

/** All that one task yields, without the fields that stay empty. */
async function outcomeAt(url: string, key = KEY): Promise<Outcome> {
  const outcome: Outcome = {};
  const emit = ({ type, text }: AgentEvent & { type: keyof Outcome; text: string }): void => {
    if (text) outcome[type] = (outcome[type] ?? '') + text;
  };
  const { signal } = new AbortController();
  const task = {
    text: 'Hi',
    files: [],
    history: () => [],
    conversation: { settings: () => ({}) },
    emit,
    signal,
  } as unknown as AgentTask;
  try {
    const result = await new ChatCompletionsAgent(url, 'tiny', key).run(task);
    return result?.cutOff ? { ...outcome, cutOff: result.cutOff } : outcome;
  } catch (error) {
    return { ...outcome, error: messageOf(error) };
  }
}

async function outcomeOf(t: TestContext, answer: Answer, path = 'v1', key = KEY): Promise<Outcome> {
  const { url, requests } = await modelServer(t, answer);
  const outcome = await outcomeAt(url + path, key);
  assert.equal(requests.length, 1);
  return outcome;
}

/** Sends the text and then resets the connection. */
const drops =
  (text: string): Answer =>
  (response) =>
    response.write(text, () => response.destroy());

const whole = (message: object, finish_reason = 'stop') => ({
  object: 'chat.completion',
  choices: [{ index: 0, message, finish_reason }],
});

const THOUGHT = { thinking: 'Hm', delta: 'Hi' };

const REPLIES: Record<string, [Answer, Outcome]> = {
  'reasoning under two names at once': [
    streams(chunk({ reasoning: 'Hm', reasoning_content: 'Hm' }), said('Hi'), DONE),
    THOUGHT,
  ],
  'reasoning beside an empty reasoning_content': [
    streams(chunk({ reasoning: 'Hm', reasoning_content: '' }), said('Hi', 'stop')),
    THOUGHT,
  ],
  'OpenRouter’s comments and reasoning_details': [
    streams(
      ': OPENROUTER PROCESSING\n\n',
      chunk({ reasoning: 'H', reasoning_details: [{ type: 'reasoning.text', text: 'H' }] }),
      chunk({ reasoning_details: [{ type: 'reasoning.summary', summary: 'm' }] }),
      chunk({ reasoning_details: [{ type: 'reasoning.encrypted', data: 'c2VjcmV0' }] }),
      said('Hi', 'stop'),
      event({ choices: [], usage: { total_tokens: 3 }, error: null }),
      DONE,
    ),
    THOUGHT,
  ],
  'Mistral’s parts': [
    streams(
      said([{ type: 'thinking', thinking: [{ type: 'text', text: 'Hm' }] }]),
      said([
        { type: 'reference', reference_ids: [1] },
        { type: 'text', text: 'H' },
      ]),
      said('i', 'stop'),
    ),
    THOUGHT,
  ],
  'a refusal': [streams(chunk({ content: null, refusal: 'No.' }), DONE), { delta: 'No.' }],
  'one completion, padded and indented': [
    answers(200, `\n \n${JSON.stringify(whole({ content: '<think>Hm</think>Hi' }), null, 2)}`),
    THOUGHT,
  ],
  'one completion that is labelled a stream': [
    streams(JSON.stringify(whole({ reasoning_content: 'Hm', content: 'Hi' }, 'length'))),
    { ...THOUGHT, cutOff: 'max_tokens' },
  ],
  'one completion with no finish_reason, and an empty delta': [
    answers(200, { choices: [{ message: { content: 'Hi' }, delta: { content: '' } }] }),
    { delta: 'Hi' },
  ],
  'one completion as an event': [streams(event(whole({ content: 'Hi' })), DONE), { delta: 'Hi' }],
  'a last event that repeats the whole message': [
    streams(said('Hi'), event(whole({ content: 'Hi' }))),
    { delta: 'Hi' },
  ],
  'a last event with no blank line': [
    streams(said('H'), said('i', 'stop').trim()),
    { delta: 'Hi' },
  ],
  'a byte at a time, with CRLF and pings': [
    streams(
      ...[
        ...Buffer.from(
          `\ufeffevent: ping\ndata: ping\n\n${said('你\u2028好', 'stop')}`.replaceAll('\n', '\r\n'),
        ),
      ].map((byte) => Buffer.of(byte)),
    ),
    { delta: '你\u2028好' },
  ],
  'a connection that stays open after [DONE]': [
    (response) => response.write(said('Hi') + DONE),
    { delta: 'Hi' },
  ],
  'a reset after the finish_reason': [drops(said('Hi', 'stop')), { delta: 'Hi' }],
  'a limit that is met while thinking': [
    streams(said('<think>Hm</thi', 'length'), DONE),
    { thinking: 'Hm</thi', cutOff: 'max_tokens' },
  ],
  'a limit, and then a chunk of usage that says stop': [
    streams(said('Hi', 'model_length'), said('', 'stop'), DONE),
    { delta: 'Hi', cutOff: 'max_tokens' },
  ],
  'a filter': [
    streams(said('Hi'), chunk({}, 'content_filter'), DONE),
    { delta: 'Hi', cutOff: 'content_filter' },
  ],
  'text and a tool call': [
    streams(said('Hi'), chunk({ tool_calls: [{ function: { name: 'ls' } }] }, 'tool_calls')),
    { delta: 'Hi', notice: 'The model tried to use a tool (ls), but it has none here' },
  ],
};

for (const [name, [answer, expected]] of Object.entries(REPLIES)) {
  test(`reads ${name}`, { timeout: 10_000 }, async (t) => {
    assert.deepEqual(await outcomeOf(t, answer), expected);
  });
}

const FULL = { message: 'Context is full', type: 'server_error', code: 500 };

/** What follows the first words of a reply. */
const BREAKS: Record<string, [string, RegExp]> = {
  'an error object': [event({ error: FULL }) + DONE, /Context is full$/],
  'llama.cpp’s error field': [`error: ${JSON.stringify(FULL)}\n\n${DONE}`, /Context is full$/],
  'an error event': [`event: error\n${event(FULL)}${DONE}`, /Context is full$/],
  'an error event in plain words': ['event: error\ndata: Context is full\n\n', /Context is full$/],
  'vLLM’s flat error': [event({ object: 'error', ...FULL }) + DONE, /Context is full$/],
  'a detail': [event({ detail: 'Context is full' }) + DONE, /Context is full$/],
  'bare JSON': [`${JSON.stringify({ error: FULL })}\n${DONE}`, /Context is full$/],
  'an error with only a code': [event({ error: { code: 'overloaded' } }) + DONE, /overloaded$/],
  'an error inside the choice': [
    event({ choices: [{ delta: {}, finish_reason: 'error', error: FULL }] }),
    /Context is full$/,
  ],
  'the finish_reason error': [chunk({}, 'error') + DONE, /before it was finished \(error\)/],
  'vLLM’s abort': [chunk({}, 'abort') + DONE, /before it was finished \(abort\)/],
  'a damaged event': [`data: {"choices":[{"del\n\n${DONE}`, /cannot be read/],
  'half an event': ['data: {"choices":[{"del', /closed the connection before the reply ended$/],
  'Ollama’s empty chunk': [said('', ''), /closed the connection before the reply ended$/],
};

for (const [name, [text, cause]] of Object.entries(BREAKS)) {
  test(`keeps the text, and fails on ${name}`, async (t) => {
    const { delta, error } = await outcomeOf(
      t,
      streams(said('<'), text.slice(0, 9), text.slice(9)),
    );
    assert.equal(delta, '<');
    assert.match(error ?? '', cause);
  });
}

const FAILURES: Record<string, [Answer, RegExp, path?: string, key?: string]> = {
  'a reset in mid-reply': [drops(said('Hi')), /closed the connection before the reply ended$/],
  'a reset before any answer': [(r) => r.destroy(), /closed the connection before it answered$/],
  'a proxy’s page': [answers(502, PAGE), /answered 502 Bad Gateway\. It may be down/],
  'a page inside an error': [
    answers(500, { error: { message: `litellm.APIError: OpenAIException - ${PAGE}` } }),
    /500: litellm.APIError: OpenAIException$/,
  ],
  'a page with status 200': [answers(200, PAGE), /not a chat completion/],
  'an error that never ends': [(r) => r.writeHead(500).write('x'.repeat(1e6)), /500: x{499}…$/],
  'a wrong key': [
    answers(401, { error: { message: `Incorrect API key provided: ${KEY}.` } }),
    /401: Incorrect API key provided: \[key\]\. Check the gateway's API key$/,
  ],
  'a key in an error event': [streams(event({ error: `Bad ${KEY}` })), /Bad \[key\]$/],
  'a missing key': [answers(401, ''), /401 Unauthorized\. .*OPENAI_API_KEY/, 'v1', ''],
  'an unknown model': [
    answers(404, { error: { message: "model 'tiny' not found" } }),
    /404: model 'tiny' not found\. Check the model's name, tiny, and the address/,
  ],
  'Mistral’s validation error': [
    answers(422, {
      object: 'error',
      message: { detail: [{ loc: ['body', 'model'], msg: 'Field required', input: 'Hi' }] },
    }),
    /422: Field required$/,
  ],
  'JSON at the end of a sentence': [
    answers(500, { error: `AnthropicError - ${JSON.stringify({ type: 'error', error: FULL })}` }),
    /500: AnthropicError - Context is full$/,
  ],
  'a list of errors': [answers(400, [{ error: FULL }]), /400: Context is full$/],
  'OpenRouter’s account of its provider': [
    answers(429, {
      error: { message: 'Provider returned error', metadata: { raw: '{"error":"Slow down"}' } },
    }),
    /429: Provider returned error: Slow down$/,
  ],
  'an error with status 200': [answers(200, { message: 'No model loaded' }), /No model loaded$/],
  'LM Studio without /v1': [
    answers(200, { error: 'Unexpected endpoint or method. (POST /chat/completions)' }),
    /Unexpected endpoint.* may need \/v1, as in http:\/\/127\.0\.0\.1:\d+\/v1$/,
    '',
  ],
  'Ollama without /v1': [answers(404, '404 page not found'), /may need \/v1/, ''],
  'a web page without /v1': [answers(200, PAGE), /may need \/v1, as in \S+\/api\/v1$/, 'api'],
  'a redirect': [
    answers(308, '', { location: '/new/v1/chat/completions?token=secret' }),
    /redirects to http:\/\/127\.0\.0\.1:\d+\/new\/v1\. /,
  ],
  'only a tool call': [
    answers(
      200,
      whole({ content: null, tool_calls: [{ function: { name: 'ls' } }] }, 'tool_calls'),
    ),
    /tried to use a tool \(ls\)/,
  ],
};

for (const [name, [answer, cause, path, key]] of Object.entries(FAILURES)) {
  test(`names the cause of ${name}`, { timeout: 10_000 }, async (t) => {
    const { error = '' } = await outcomeOf(t, answer, path, key);
    assert.match(error, cause);
    assert.doesNotMatch(error, /[<>\n]|sk-test/);
  });
}

test('names a server that is down, a certificate, a wrong scheme and a damaged key', async (t) => {
  const request = 'req -x509 -newkey ed25519 -nodes -subj /CN=localhost -keyout - -out -';
  const pem = execFileSync('openssl', request.split(' '), { stdio: 'pipe' });
  const secure = await listen(createServer({ key: pem, cert: pem }));
  const untrusted = await outcomeAt(secure.url.replace('http', 'https'));
  await secure.close();
  assert.match(untrusted.error!, /certificate .* is not trusted.*NODE_EXTRA_CA_CERTS/);
  assert.match((await outcomeAt(secure.url)).error!, /refused the connection\. Is it running\?$/);

  const { url } = await modelServer(t);
  assert.match((await outcomeAt(url.replace('http', 'https'))).error!, /does not speak HTTPS/);
  assert.match((await outcomeAt(url, 'sk-a\nb')).error!, /^The API key holds a line break/);
});

test('gives up on a handshake that is never answered', { timeout: 10_000 }, async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout'] });
  await using mute = await listen(
    createTcpServer((socket) => socket.once('data', () => t.mock.timers.tick(30_000))),
  );
  const { error } = await outcomeAt(mute.url.replace('http', 'https'));
  assert.match(error!, /did not accept a connection in time\. .*http:\/\//);
});

test('takes an address as it was pasted', async (t) => {
  const { url, requests } = await modelServer(t);
  const paths = ['v1', 'v1//', 'v1/chat/completions', 'v1/chat/completions/', 'v1/models', 'v1%20'];
  for (const path of paths) await outcomeAt(` ${url}${path} `, ` ${KEY}\n`);
  await outcomeAt(`${url}v1/chat/completions?api-version=1`);
  assert.deepEqual(
    requests.map(({ url }) => url),
    [...paths.map(() => '/v1/chat/completions'), '/v1/chat/completions?api-version=1'],
  );
  assert.equal(requests[0].authorization, `Bearer ${KEY}`);
});
