import { randomUUID } from 'node:crypto';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { decodeJson } from '../../src/protocol/lenient.ts';
import { sortEvent, type SortedEvent } from '../../src/protocol/sse.ts';
import { ServerInfo } from '../../src/protocol/task-api.ts';
import { isTerminal } from '../../src/protocol/task-events.ts';
import { messageOf, SetupError } from '../errors.ts';

const TIMEOUT_MS = 180_000;

/** A test of one thing that a server must or may do. */
interface Probe {
  readonly name: string;
  /** What the user loses if a server lacks this. It is absent when the app cannot work at all. */
  readonly without?: string;
  /** Throws an error that says what is wrong. */
  test(): Promise<void>;
}

function expect(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new Error(otherwise);
}

/** The probes of the task protocol. They run one short task, and later ones depend on the first. */
function probes(base: string, token: string): Probe[] {
  const message = { request_id: randomUUID(), text: 'Reply with the word ok.' };
  let first: SortedEvent[] = [];
  let taskId: string | undefined;

  const call = (
    path: string,
    body?: object,
    headers: Record<string, string> = {},
  ): Promise<Response> =>
    fetch(base + path, {
      method: body ? 'POST' : 'GET',
      body: body && JSON.stringify(body),
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers },
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
  const answers = async (status: number, ...args: Parameters<typeof call>): Promise<void> => {
    const response = await call(...args);
    await response.body?.cancel();
    expect(response.status === status, `answered ${response.status}, not ${status}`);
  };
  const stream = async (body: object, headers?: Record<string, string>): Promise<SortedEvent[]> => {
    const response = await call('message', body, headers);
    const type = response.headers.get('content-type');
    expect(response.ok && response.body, `answered ${response.status}`);
    expect(type?.startsWith('text/event-stream'), `answered ${type}, not text/event-stream`);
    const events: SortedEvent[] = [];
    const text = response.body.pipeThrough(new TextDecoderStream());
    for await (const event of text.pipeThrough(new EventSourceParserStream())) {
      const sorted = sortEvent(event);
      events.push(sorted);
      if (isTerminal(sorted.type)) return events;
    }
    throw new Error('the stream closed with no `end` or `error`');
  };
  const idOf = (events: SortedEvent[]): string | undefined =>
    events.find(({ type }) => type === 'ack')?.taskId;

  return [
    {
      name: 'POST /message streams `ack` first, then to `end`',
      async test() {
        first = await stream(message);
        taskId = idOf(first);
        expect(first[0]?.type === 'ack' && taskId, 'the first event is no `ack` with a task_id');
        expect(first.at(-1)?.type === 'end', `the task failed: ${first.at(-1)?.data}`);
      },
    },
    {
      name: 'A repeated request_id attaches to the same task',
      async test() {
        expect(idOf(await stream(message)) === taskId, 'it started another task');
      },
    },
    {
      name: 'A wrong token gets 401',
      test: () => answers(401, 'message', message, { authorization: 'Bearer wrong' }),
    },
    {
      name: 'Last-Event-ID resumes after that event',
      without: 'each reconnect downloads the reply again',
      async test() {
        const cursor = first[0]?.cursor;
        expect(cursor, 'events have no id');
        const rest = await stream(message, { 'last-event-id': cursor });
        expect(rest[0]?.cursor === first[1]?.cursor, 'it did not start at the next event');
      },
    },
    {
      name: '`end` carries the whole text',
      without: 'the reply is put together from deltas',
      test: async () => expect(/"text"\s*:/.test(first.at(-1)?.data ?? ''), 'it has no `text`'),
    },
    {
      name: 'An unknown task_id gets 404',
      without: 'a server that loses its store runs a resumed task again',
      test: () => answers(404, 'message', { ...message, task_id: randomUUID() }),
    },
    {
      name: 'A request_id with another text gets 409',
      without: 'a client’s mistake goes unnoticed',
      test: () => answers(409, 'message', { ...message, text: 'Something else.' }),
    },
    {
      name: 'GET /info offers `cancel`',
      without: 'the app uses no other route, and Stop only stops listening',
      async test() {
        const info = decodeJson(ServerInfo, await (await call('info')).text());
        expect(
          info?.features.includes('cancel'),
          info ? 'it is not in `features`' : 'no such answer',
        );
      },
    },
    {
      name: 'A request cancelled before it arrives never runs',
      without: 'Stop can miss a task whose answer was lost',
      async test() {
        const late = { ...message, request_id: randomUUID() };
        await answers(200, `requests/${late.request_id}/cancel`, {});
        expect((await stream(late)).at(-1)?.type === 'error', 'it ran');
      },
    },
    {
      name: 'POST /tasks/:id/cancel',
      without: 'Stop only stops listening',
      test: () => answers(200, `tasks/${taskId}/cancel`, {}),
    },
    {
      name: 'GET /tasks/:id',
      without: 'scripts cannot ask for a status',
      test: () => answers(200, `tasks/${taskId}`),
    },
    {
      name: 'GET /agents',
      without: 'there is no choice of agent',
      test: () => answers(200, 'agents'),
    },
  ];
}

/** Tests a server, and fails if it lacks something that the app needs. */
export async function check(base: string, options: { token?: string }): Promise<void> {
  const token = options.token?.trim();
  if (!token) throw new SetupError('Give a token for that server: --token, or HOLDFAST_TOKEN.');
  for (const probe of probes(base, token)) {
    try {
      await probe.test();
      console.log(`ok       ${probe.name}`);
    } catch (error) {
      const finding = `${probe.name}: ${messageOf(error)}`;
      if (!probe.without) throw new SetupError(`FAILED   ${finding}`);
      console.log(`lacking  ${finding}. Without it, ${probe.without}.`);
    }
  }
  console.log('The app can use this server.');
}
