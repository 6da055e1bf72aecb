import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AgentRegistry } from '../../gateway/agents/agent-registry.ts';
import type { Agent } from '../../gateway/agents/agent.ts';
import { startGateway } from '../../gateway/gateway.ts';
import { OWNER } from '../../gateway/store/access.ts';
import { until } from '../../gateway/testing/client.ts';
import { codingWork } from './coding-work.ts';

export const TASKS_PER_CONVERSATION = 10;
/** Below the limit of unfinished tasks. */
const BATCH = 100;

const seeds = new Map<number, Promise<string>>();

export const scratchFolder = () => mkdtempDisposableSync(join(tmpdir(), 'holdfast-bench-'));

/** A data folder of the caller's own, in which the gateway has run this many ordinary tasks. */
export async function storeOf(tasks: number) {
  if (!seeds.has(tasks)) seeds.set(tasks, seed(tasks));
  const folder = scratchFolder();
  cpSync(await seeds.get(tasks)!, folder.path, { recursive: true });
  // A store in use is on the disk. The gateway's first flush would otherwise write this whole copy.
  execFileSync('sync');
  return folder;
}

/** Each task makes one call of the long task, and answers in twenty pieces. */
const agent: Agent = {
  accepts: [],
  async run({ text, emit }) {
    const calls = codingWork();
    const { id, kind, title, output } = calls[parseInt(text.slice(5)) % calls.length];
    emit({ type: 'tool', tool_id: id, kind, title, status: 'done', output });
    for (let piece = 0; piece < 20; piece++) emit({ type: 'delta', text: `Part ${piece} of it. ` });
    return undefined;
  },
};

async function seed(tasks: number): Promise<string> {
  const { path: data, remove } = scratchFolder();
  process.on('exit', remove);
  await using gateway = await startGateway({
    host: '127.0.0.1',
    port: 0,
    data,
    registry: new AgentRegistry([{ id: 'default', name: 'Agent', agent, folder: data, roots: [] }]),
    origins: [],
    push: { origins: [], delayMs: 5000 },
    logger: false,
    retentionMs: 1e12,
    idleMs: 90_000,
    heartbeatMs: 15_000,
  });
  const { store, tasks: service } = gateway.services;
  // Filling the store is not what is measured, so it need not wait for the disk.
  store.db.run('PRAGMA synchronous = OFF');
  const conversations = tasks / TASKS_PER_CONVERSATION;
  for (let at = 0; at < tasks; at++) {
    service.submit(
      { user: OWNER, traceId: 'seed' },
      {
        request_id: `request-${at}`,
        conversation_id: `conversation-${at % conversations}`,
        text: `Task ${at}: look at the retry loop again`,
      },
    );
    if ((at + 1) % BATCH === 0) await until(() => store.tasks.countUnfinished(OWNER) === 0);
  }
  return data;
}
