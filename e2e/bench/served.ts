import { fork, type ForkOptions } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Client } from '../../gateway/testing/client.ts';
import type { LoopReading } from './loop-probe.ts';

const CLI = join(import.meta.dirname, '../../gateway/cli.ts');
const TOKEN = 'owner-token-for-benchmarks';

/** Node's options for a gateway whose `readLoop` is to be called. */
export const PROBED = { execArgv: ['--import', import.meta.resolve('./loop-probe.ts')] };

/** `holdfast serve` on a data folder that outlives it. */
export async function serve(
  data: string,
  flags: readonly string[] = [],
  options: ForkOptions = {},
) {
  const child = fork(CLI, ['serve', '--port', '0', '--data', data, ...flags], {
    ...options,
    cwd: data,
    env: { ...(options.env ?? process.env), HOLDFAST_TOKEN: TOKEN },
    stdio: ['ignore', 'pipe', 'ignore', 'ipc'],
  });
  const exited = once(child, 'exit');
  for await (const line of createInterface(child.stdout!)) {
    const [, url, code] = /(http:\/\/\S+\/)#pair=(\S+)/.exec(line) ?? [];
    if (!url) continue;
    return {
      url,
      code,
      pid: child.pid!,
      client: new Client(url, TOKEN),
      async readLoop(): Promise<LoopReading> {
        child.send('read');
        return (await once(child, 'message'))[0];
      },
      [Symbol.asyncDispose]: async () => void (child.kill(), await exited),
    };
  }
  throw new Error(`The gateway did not start with ${flags.join(' ')}`);
}

export type Served = Awaited<ReturnType<typeof serve>>;
