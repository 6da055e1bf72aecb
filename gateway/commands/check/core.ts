import { randomUUID } from 'node:crypto';
import { decodeJson } from '../../../src/protocol/lenient.ts';
import { Identity } from '../../../src/protocol/task-api.ts';
import { expect, Lacking, type Probe } from './probe.ts';
import { Refusal } from './remote.ts';

/** What every server must do, and the refinements of `POST /message`. They run two tasks. */
export const CORE: readonly Probe[] = [
  {
    name: 'POST /message streams `ack` first, then to `end`',
    essential: true,
    async test(trial) {
      const message = trial.message();
      const stream = await trial.send(message);
      expect(stream.received[0]?.taskId, 'the first event is no `ack` with a task_id');
      trial.keep(message, stream);
    },
  },
  {
    name: 'A repeated request_id attaches to the same task',
    // On a server that fails this, each later repeat would run the agent again.
    essential: true,
    async test(trial) {
      const { message, stream } = trial.first;
      const repeat = await trial.send(message);
      expect(repeat.taskId === stream.taskId, 'it started another task');
      expect(repeat.outcome === 'end', `the repeat ended as \`${repeat.outcome}\``);
      expect(repeat.text === stream.text, 'the repeat has other text');
    },
  },
  {
    name: 'A task goes on when its stream is closed',
    async test(trial) {
      const after = trial.offers('conversations') ? trial.first.message.request_id : undefined;
      const message = trial.message({ after });
      const taskId = await trial.sendAndLeave(message);
      const stream = await trial.send(message);
      expect(stream.taskId === taskId, 'the reconnect started another task');
      trial.keep(message, stream);
    },
  },
  {
    name: 'A wrong token gets 401',
    test: ({ remote, first }) =>
      remote.expectStatus(401, 'POST message', {
        body: first.message,
        headers: { authorization: 'Bearer wrong' },
      }),
  },
  {
    name: 'An empty message is refused, which is how the app tests a token',
    async test({ remote }) {
      const status = await remote.status('POST message', { body: {} });
      const refused = status >= 400 && status < 500 && status !== 401 && status !== 404;
      expect(refused, `it answered ${status}, not a 4xx other than 401 and 404`);
    },
  },
  {
    name: 'Last-Event-ID resumes after that event',
    async test(trial) {
      const { message, stream } = trial.first;
      const [cursor, ...later] = stream.cursors;
      if (cursor === undefined) {
        throw new Lacking(
          'events have no id. Without it, each reconnect downloads the reply again',
        );
      }
      const rest = await trial.send(message, { cursor });
      expect(!rest.cursors.includes(cursor), 'it sent that event again');
      expect(rest.text === stream.text, 'the text after it is not the same');
      const end = await trial.send(message, { cursor: later.at(-1) });
      expect(end.outcome === 'end', 'a finished task did not send its last event');
    },
  },
  {
    name: '`end` carries the whole text',
    without: 'the reply is put together from deltas',
    test({ first }) {
      const end = first.stream.events.at(-1);
      expect(end?.type === 'end' && end.text !== undefined, 'it has no `text`');
    },
  },
  {
    name: 'An unknown task_id gets 404',
    without: 'a server that loses its store runs a resumed task again',
    test: ({ remote, first }) =>
      remote.expectStatus(404, 'POST message', {
        body: { ...first.message, task_id: randomUUID() },
      }),
  },
  {
    name: 'A request_id with another text gets 409',
    without: 'a client’s mistake goes unnoticed',
    test: ({ remote, first }) =>
      remote.expectStatus(409, 'POST message', {
        body: { ...first.message, text: 'Reply with the word yes, and use no tools.' },
      }),
  },
  {
    name: 'An error has `error`, `code` and `trace_id`',
    without: 'the app takes the server’s errors for a proxy’s, and keeps trying',
    async test({ remote }) {
      const response = await remote.call('POST message', { body: {} });
      expect(decodeJson(Refusal, await response.text()), 'the refusal of an empty message has not');
    },
  },
  {
    name: 'GET /me',
    without: 'the app cannot keep two users of this server apart',
    test: async ({ remote }) => void (await remote.json(Identity, 'GET me')),
  },
];
