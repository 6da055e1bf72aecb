import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { RequestError, type StopReason, type SubagentUpdate } from '@agentclientprotocol/sdk';
import { until } from '../../testing/client.ts';
import { startWithAcp, type ScriptedSession } from '../../testing/scripted-acp.ts';
import { temporaryFolder } from '../../testing/start.ts';
import { ProcessGroup } from '../process-group.ts';
import { AcpAgent } from './acp-agent.ts';

const never = () => new Promise<never>(() => undefined);
const line = (sessionId: string, update: object) =>
  `${JSON.stringify({ jsonrpc: '2.0', method: 'session/update', params: { sessionId, update } })}\n`;

const faults: Record<string, [(session: ScriptedSession) => unknown, RegExp]> = {
  crashes: [({ socket }) => socket.destroy(), /^The agent exited$/],
  hangs: [() => undefined, /^The agent was ended, because it said nothing for/],
  'prints rubbish': [
    ({ socket }) => socket.write('\x1b[31mSegfault\0\n'.repeat(5000)),
    /^The agent prints text that is not ACP: Segfault$/,
  ],
  'prints an endless line': [
    ({ socket }) => socket.write('x'.repeat(33 * 1024 * 1024)),
    /larger than 32 MB$/,
  ],
  'floods with reports': [
    ({ socket, id }) =>
      socket.write(line(id, { sessionUpdate: 'usage_update', used: 1, size: 2 }).repeat(5000)),
    /flood of messages$/,
  ],
  'floods with text': [
    async ({ socket, say }) => {
      while (!socket.destroyed) await say('x'.repeat(100_000));
    },
    /^The reply passed the limit/,
  ],
};

describe('an ACP agent', { concurrency: 3 }, () => {
  for (const [fault, [commit, sentence]] of Object.entries(faults)) {
    test(`that ${fault} fails its own task and is ended, while another goes on`, async (t) => {
      const finish = Promise.withResolvers<undefined>();
      const { open, sockets } = await startWithAcp(
        t,
        {
          async prompt(session, text) {
            if (text === 'Fail') return (commit(session), never());
            await session.update({ sessionUpdate: 'tool_call', toolCallId: 't', title: 'Slow' });
            await finish.promise;
            await session.say('Done');
          },
        },
        { quietMs: 50, cancelMs: 200, ...(fault === 'hangs' && { checkMs: 50, hungMs: 300 }) },
      );
      const other = await open('Work', { conversation_id: 'other' });
      await other.until('tool');
      assert.match((await (await open('Fail')).until()).data.error, sentence);
      await until(() => sockets[1].destroyed);
      finish.resolve(undefined);
      assert.equal((await other.until()).data.text, 'Done');
    });
  }

  test('may print a banner among its messages', async (t) => {
    const { open } = await startWithAcp(t, {
      prompt: ({ socket, say }) => (socket.write('Update available!\n[1]\n{}\n'), say('Hi')),
    });
    assert.equal((await (await open('Go')).until()).data.text, 'Hi');
  });

  test('that is known to answer while it works is ended when it freezes, even in a tool', async (t) => {
    const { open } = await startWithAcp(
      t,
      {
        name: 'gemini-cli',
        async prompt({ update, socket }) {
          await update({ sessionUpdate: 'tool_call', toolCallId: 't', title: 'Slow' });
          setImmediate(() => socket.cork());
          return never();
        },
      },
      { checkMs: 100, answerMs: 2000 },
    );
    assert.equal(
      (await (await open('Go')).until()).data.error,
      'The agent did not answer within 2 s',
    );
  });

  test('whose session is open at the desk keeps it, and fails the task unstarted', async (t) => {
    const { open, client } = await startWithAcp(t, {
      name: '@agentclientprotocol/codex-acp',
      load: () => Promise.reject(RequestError.invalidRequest({ reason: 'thread_active_writer' })),
    });
    const { error } = (await (await open('Go', { agent_session: 'desk' })).until()).data;
    assert.match(error, /^This session is open at the desk/);
    assert.equal((await client.tasks('c'))[0].started, false);
  });

  test('whose commands outlive a cancel is closed by a Stop', async (t) => {
    const stopped = Promise.withResolvers<StopReason>();
    const { open, client, sockets } = await startWithAcp(t, {
      name: '@agentclientprotocol/codex-acp',
      async prompt({ update }) {
        await update({
          sessionUpdate: 'tool_call',
          toolCallId: 't',
          title: 'yes',
          kind: 'execute',
        });
        return stopped.promise;
      },
      cancel: () => stopped.resolve('cancelled'),
    });
    const stream = await open('Go');
    await stream.until('tool');
    await client.json(`tasks/${stream.taskId}/cancel`, {});
    await until(() => sockets[0].destroyed);
  });

  test('stops a sub-agent alone if it can, and else with the whole turn', async (t) => {
    const stopped = Promise.withResolvers<StopReason>();
    const cancelled: string[] = [];
    const { open, client } = await startWithAcp(t, {
      async prompt({ socket, id }) {
        const children: SubagentUpdate[] = [
          { sessionId: 'a', capabilities: { cancel: {} } },
          { sessionId: 'b' },
        ];
        for (const child of children) {
          socket.write(
            line(id, { sessionUpdate: 'subagent_update', ...child, state: { state: 'running' } }),
          );
          const content = [{ type: 'text', text: 'Look' }];
          socket.write(
            line(child.sessionId, { sessionUpdate: 'session_message', messageId: 'm', content }),
          );
        }
        return stopped.promise;
      },
      cancel: (id) => cancelled.push(id) === 2 && stopped.resolve('cancelled'),
    });
    const parent = await open('Go');
    for (const count of [1, 2]) {
      await client.json(`tasks/${(await parent.until('subagent')).data.task_id}/cancel`, {});
      await until(() => cancelled.length === count);
    }
    assert.match((await parent.until()).data.error, /cannot stop a sub-agent alone$/);
    assert.deepEqual(cancelled, ['a', 's1']);
  });
});

test('a program that is missing, or has no login, says what to run', async (t) => {
  const folder = temporaryFolder(t);
  const locked = `"${process.execPath}" "${join(import.meta.dirname, '../../testing/acp-agent.ts')}" locked`;
  for (const [command, message] of [
    ['no-such-agent-here', "Ada is not installed on the gateway's machine. Run `get ada` there"],
    [
      locked,
      "Ada needs a login on the gateway's machine. Run `ada login` there and log in, then try again",
    ],
  ]) {
    const agent = new AcpAgent(
      { command, name: 'Ada', install: 'get ada', login: 'ada login' },
      folder,
    );
    t.after(() => agent.close());
    await assert.rejects(agent.options(folder), { message });
  }
});

test(
  'a crash ends what the agent started in a group of its own',
  { skip: !existsSync('/proc') },
  async (t) => {
    const folder = temporaryFolder(t);
    const stray = `setsid sh -c 'echo $$ > pid; exec sleep 60' >/dev/null 2>&1 &`;
    await new ProcessGroup(`${stray} until [ -s pid ]; do sleep 0.05; done; exit 1`, folder)
      .failure;
    const command = `/proc/${Number(readFileSync(join(folder, 'pid'), 'utf8'))}/cmdline`;
    // A process that has ended but has not been reaped has an empty command.
    await until(() =>
      readFile(command, 'utf8').then(
        (text) => text === '',
        () => true,
      ),
    );
  },
);
