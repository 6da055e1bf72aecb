import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fail } from './run.ts';

/** A program and its arguments, under a name for the log. */
export type Step = readonly [name: string, command: string, ...args: string[]];

/** Runs a step, and prints its output in one piece when it ends. It says whether the step succeeded. */
async function runStep([name, command, ...args]: Step): Promise<boolean> {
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
  console.log(`\n== ${name}: ${code === 0 ? 'passed' : 'FAILED'} in ${seconds} s ==`);
  process.stdout.write(Buffer.concat(output));
  return code === 0;
}

/** Runs the lanes side by side, and the steps of each in order. If any step fails, it then ends the script. */
export async function runLanes(...lanes: readonly (readonly Step[])[]): Promise<void> {
  const failed: string[] = [];
  await Promise.all(
    lanes.map(async (steps) => {
      for (const step of steps) if (!(await runStep(step))) failed.push(step[0]);
    }),
  );
  if (failed.length === 0) return;
  // A pipe takes its output a piece at a time, and exiting would cut that short.
  await new Promise((written) => process.stdout.write('', written));
  fail(`Failed: ${failed.join(', ')}`);
}
