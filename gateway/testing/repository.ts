import type { TestContext } from 'node:test';
import type { GatewayOptions } from '../gateway.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import { Project } from './project.ts';
import { start, temporaryFolder } from './start.ts';

// A busy machine must not turn a snapshot into a missing one.
Object.assign(GATEWAY_LIMITS, { snapshotWaitMs: 30_000, summaryWaitMs: 30_000 });

export { Project };

/** A repository that lasts until the test ends. */
export function repository(t: TestContext, files?: Record<string, string | Buffer>): Project {
  return Project.init(temporaryFolder(t), files);
}

/** A gateway whose agent works on the files in `folder`. */
export async function startIn(
  t: TestContext,
  folder: string,
  options: Partial<GatewayOptions> = {},
) {
  const gateway = await start(t, options, { editsFiles: true });
  const { client, registry, send, runOf, agent } = gateway;
  registry.replace([{ ...registry.all[0], folder, roots: [folder] }]);
  /** Runs a task in which the agent does `work`, and fetches what it changed. */
  const task = async (work: (run: Awaited<ReturnType<typeof runOf>>) => unknown, more = {}) => {
    const index = agent.runs.length;
    const stream = await send(crypto.randomUUID(), more);
    const run = await agent.nth(index);
    await work(run);
    run.finish('Done');
    await stream.until();
    const list = await client.json(`tasks/${stream.taskId}/changes`);
    return { id: stream.taskId, events: stream.events, ...list };
  };
  const undo = (target: object, request_id: string = crypto.randomUUID()) =>
    client.json('conversations/c/undos', { ...target, request_id });
  return { ...gateway, task, undo };
}

/** A list's files, each as its kind and its path. */
export function kindsOf({ files }: { files: any[] }): string[] {
  return files.map(({ kind, path }) => `${kind} ${path}`);
}

/** The changed lines of a file's first page. */
export function linesOf(file: any): string[] {
  return file.page.hunks
    .flatMap(({ lines }: any) => lines)
    .filter((line: string) => line[0] !== ' ');
}
