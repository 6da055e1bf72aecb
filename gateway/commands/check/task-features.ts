import { randomUUID } from 'node:crypto';
import * as z from 'zod/mini';
import { accepts } from '../../../src/protocol/accepts.ts';
import { decodeJson } from '../../../src/protocol/lenient.ts';
import { expect, needsAgent, skipUnless, type FeatureSection } from './probe.ts';
import { Refusal } from './remote.ts';

const TaskStatus = z.object({
  task_id: z.string(),
  status: z.enum(['queued', 'running', 'waiting', 'completed', 'failed', 'cancelled']),
});

export const PAIR: FeatureSection = {
  feature: 'pair',
  without: 'a token must be typed into each device',
  probes: [
    {
      name: 'POST /pair refuses a code that is wrong or used',
      async test({ remote, target }) {
        const body = { code: target.usedCode ?? randomUUID() };
        const status = await remote.status('POST pair', { body });
        skipUnless(status !== 429, 'the server is limiting attempts to pair');
        expect(status >= 400 && status < 500 && status !== 404, `it answered ${status}`);
      },
    },
    {
      name: 'A good code gives a token',
      test: ({ target }) => skipUnless(target.usedCode, 'it needs a pairing link and no --token'),
    },
  ],
};

export const STATUS: FeatureSection = {
  feature: 'status',
  without: 'scripts cannot ask for a status',
  probes: [
    {
      name: 'GET /tasks/:id',
      async test({ remote, first }) {
        const { task_id, status } = await remote.json(TaskStatus, `GET tasks/${first.path}`);
        expect(task_id === first.stream.taskId, 'it names another task');
        expect(status === 'completed', `a completed task is \`${status}\``);
      },
    },
    {
      name: 'An unknown task gets 404',
      test: ({ remote }) => remote.expectStatus(404, `GET tasks/${randomUUID()}`),
    },
  ],
};

/** These start one task, and stop it at once. */
export const CANCEL: FeatureSection = {
  feature: 'cancel',
  without: 'Stop only stops listening',
  probes: [
    {
      name: 'A request cancelled before it arrives never runs',
      async test(trial) {
        const late = trial.message();
        await trial.remote.json(TaskStatus, `POST requests/${late.request_id}/cancel`, {
          body: {},
        });
        const { started, outcome } = await trial.send(late);
        expect(!started, 'it ran');
        expect(outcome === 'cancelled', `it ended as \`${outcome}\`, not \`cancelled\``);
      },
    },
    {
      name: 'POST /tasks/:id/cancel leaves a completed task as it is',
      async test({ remote, first }) {
        const route = `POST tasks/${first.path}/cancel` as const;
        const { status } = await remote.json(TaskStatus, route, { body: {} });
        expect(status === 'completed', `it became \`${status}\``);
      },
    },
    {
      name: 'POST /tasks/:id/cancel stops a running task',
      async test(trial) {
        let status: string | undefined;
        const { outcome } = await trial.send(trial.message(), {
          async onAck(taskId) {
            const route = `POST tasks/${encodeURIComponent(taskId)}/cancel` as const;
            ({ status } = await trial.remote.json(TaskStatus, route, { body: {} }));
          },
        });
        skipUnless(outcome !== 'end' || status === 'cancelled', 'the agent finished first');
        expect(outcome === 'cancelled', `it was \`${status}\`, and then ended as \`${outcome}\``);
      },
    },
  ],
};

export const ANSWERS: FeatureSection = {
  feature: 'answers',
  without: 'the agent cannot ask for approval',
  probes: [
    {
      name: 'An answer that comes too late is settled',
      async test({ remote, first }) {
        const body = { ask_id: randomUUID(), option_id: 'none' };
        const response = await remote.call(`POST tasks/${first.path}/answers`, { body });
        const text = await response.text();
        const settled = response.ok
          ? text.includes('"task_id"') || response.headers.has('x-trace-id')
          : [400, 404, 409, 410, 422].includes(response.status) && decodeJson(Refusal, text);
        expect(settled, `after this ${response.status}, the app would send the answer for ever`);
      },
    },
    needsAgent('The first answer to an ask wins', 'asks'),
  ],
};

export const ATTACHMENTS: FeatureSection = {
  feature: 'attachments',
  without: 'files cannot be sent',
  probes: [
    {
      name: 'PUT /attachments/:id can be repeated',
      essential: true,
      async test({ remote, marker }) {
        for (const body of ['first', 'second']) {
          await remote.expectStatus(200, `PUT attachments/${marker}?name=check.txt`, { body });
        }
      },
    },
    {
      name: 'GET /attachments/:id gives the first upload back',
      async test(trial) {
        const { remote, marker, agent } = trial;
        skipUnless(trial.offers('conversations'), 'it is part of `conversations`');
        const response = await remote.call(`GET attachments/${marker}`);
        const text = await response.text();
        expect(response.ok, `it answered ${response.status}`);
        expect(text === 'first', 'it gave other bytes');
        // A message that never runs ties the file to the conversation, so that both are deleted.
        if (agent?.accepts && accepts(agent.accepts, 'text/plain')) {
          await trial.send(trial.message({ attachments: [marker], after: randomUUID() }));
        }
      },
    },
  ],
};
