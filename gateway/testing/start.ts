import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { AgentRegistry } from '../agents/agent-registry.ts';
import type { Agent, AgentResult, AgentTask } from '../agents/agent.ts';
import { startGateway, type GatewayOptions } from '../gateway.ts';
import { Client, until } from './client.ts';

export function temporaryFolder(t: TestContext): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'holdfast-test-')));
  // Last of all, once whatever the test started has stopped writing there.
  t.after(() => t.after(() => rmSync(folder, { recursive: true, force: true })));
  return folder;
}

/** An agent that does only what the test does through its tasks. */
class PuppetAgent implements Agent {
  readonly accepts = ['text/*'];
  readonly runs: (AgentTask & {
    finish(text?: string, result?: AgentResult): void;
    fail(message: string): void;
  })[] = [];

  run(task: AgentTask): Promise<AgentResult> {
    return new Promise((resolve, reject) => {
      task.signal.addEventListener('abort', () => resolve(undefined));
      const finish = (text = '', result?: AgentResult) => {
        task.emit({ type: 'delta', text });
        resolve(result);
      };
      this.runs.push({ ...task, finish, fail: (message) => reject(new Error(message)) });
    });
  }

  async nth(index: number) {
    await until(() => this.runs[index]);
    return this.runs[index];
  }
}

/** A gateway in this process, on a free port, until the test ends. Its agent has `abilities` too. */
export async function start(
  t: TestContext,
  options: Partial<GatewayOptions> = {},
  abilities: Partial<Agent> = {},
) {
  const agent = Object.assign(new PuppetAgent(), abilities);
  const data = options.data ?? temporaryFolder(t);
  const gateway = await startGateway({
    host: '127.0.0.1',
    port: 0,
    data,
    registry: new AgentRegistry([{ id: 'puppet', name: 'Puppet', agent, folder: data, roots: [] }]),
    retentionMs: 1e12,
    idleMs: 90_000,
    heartbeatMs: 15_000,
    ownerToken: 'owner',
    origins: [],
    push: { origins: [], delayMs: 5000 },
    logger: false,
    ...options,
  });
  const stop = () => gateway[Symbol.asyncDispose]();
  t.after(stop);
  const url = `http://127.0.0.1:${gateway.port}/`;
  const { access } = gateway.services;
  const paired = (user: string) => new Client(url, access.pair(access.newCode(user))!.token);
  const client = new Client(url, 'owner');
  /** Sends a message whose text is its request id, in the conversation `c` unless told otherwise. */
  const send = (text: string, more = {}) =>
    client.open({ request_id: text, text, conversation_id: 'c', view: 'compact', ...more });
  /** The run of the message with this text, once it has started. */
  const runOf = async (text: string) => {
    await until(() => agent.runs.some((run) => run.text === text));
    return agent.runs.findLast((run) => run.text === text)!;
  };
  /** Sends a message, has the agent reply, and waits for the end. */
  const exchange = async (text: string, reply = 'Done', more = {}) => {
    const stream = await send(text, more);
    (await runOf(text)).finish(reply);
    await stream.until();
    return stream;
  };
  return { ...gateway.services, agent, data, url, stop, paired, client, send, runOf, exchange };
}
