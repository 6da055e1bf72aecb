import { spawnSync } from 'node:child_process';

/** Ends the script with a message for the person who ran it. */
export function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

/** Runs a program to its end, with its output on ours, and says whether it succeeded. */
export function attempt(command: string, ...args: string[]): boolean {
  const shell = process.platform === 'win32';
  return spawnSync(command, args, { stdio: 'inherit', shell }).status === 0;
}

/** Runs a program to its end, and ends the script if it fails. */
export function run(command: string, ...args: string[]): void {
  if (!attempt(command, ...args)) fail(`Failed: ${[command, ...args].join(' ')}`);
}

/** Whether a program is on the PATH. */
export function has(command: string): boolean {
  return !spawnSync(command, ['--version']).error;
}
