import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fail } from './run.ts';

/** A program and its arguments, under a name for the log. */
export type Step = readonly [name: string, command: string, ...args: string[]];

/** Runs a step. Its output is printed in one piece if it succeeds, and returned if it fails. */
async function runStep([name, command, ...args]: Step): Promise<Buffer | undefined> {
  const began = Date.now();
  const child = spawn(command, args, {
    stdio: ['ignore', 'pipe', 'pipe'],
    shell: process.platform === 'win32',
  });
  const output: Buffer[] = [];
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (bytes: Buffer) => output.push(bytes));
  const [code] = await once(child, 'close');
  const seconds = Math.round((Date.now() - began) / 1000);
  const heading = `\n== ${name}: ${code === 0 ? 'passed' : 'FAILED'} in ${seconds} s ==\n`;
  const report = Buffer.concat([Buffer.from(heading), ...output]);
  if (code !== 0) return report;
  process.stdout.write(report);
  return undefined;
}

/** Runs the lanes side by side, and the steps of each in order. If any step fails, it then ends the script. */
export async function runLanes(...lanes: readonly (readonly Step[])[]): Promise<void> {
  const failed = new Map<string, Buffer>();
  await Promise.all(
    lanes.map(async (steps) => {
      for (const step of steps) {
        const report = await runStep(step);
        if (report) failed.set(step[0], report);
      }
    }),
  );
  if (failed.size === 0) return;
  // Failures come last, where a reader looks first and where a log that was cut short still has them.
  // A pipe takes its output a piece at a time, and exiting would cut that short.
  await new Promise((written) =>
    process.stdout.write(Buffer.concat([...failed.values()]), written),
  );
  fail(`Failed: ${[...failed.keys()].join(', ')}`);
}
