import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Readable, Writable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { codeOf, messageOf } from '../errors.ts';
import { keepEnds } from '../text/shorten.ts';
import { missingFolderMessage, realFolder } from './folders.ts';

/** Programs put the cause first or last in their standard error, and a trace in between. */
const STDERR_END_CHARS = 1000;
/** Much more is kept until the exit, so that the final cut cannot split an escape sequence. */
const RAW_STDERR_END_CHARS = 64_000;

/**
 * Runs the command beside a watchdog that waits on descriptor 3. When the gateway's end of that
 * pipe closes, whether on purpose or by SIGKILL, the watchdog ends the whole process group.
 *
 * Coding agents give each shell command a group of its own. Where there is a /proc, the watchdog
 * finds those strays by a mark in their environment, unless it has read a line that spares them.
 */
const SUPERVISOR = `
strays() {
  [ -z "$spare" ] && grep -lzx "HOLDFAST_GROUP=$1" /proc/[0-9]*/environ | cut -d/ -f3
}
(
  trap '' TERM; read spare <&3 && cat <&3
  kill -TERM 0 $(strays "$2"); sleep 2; kill -KILL $(strays "$2") 0
) </dev/null >/dev/null 2>&1 &
export HOLDFAST_GROUP="$2"
exec sh -c "$1" 3<&-`;

/** A shell command and all that it starts, none of which outlives the gateway. */
export class ProcessGroup {
  /** Resolves when the command has exited: with undefined on success, or else with the cause. */
  readonly failure: Promise<string | undefined>;
  readonly #child: ChildProcessWithoutNullStreams;

  constructor(command: string, cwd: string) {
    if (!realFolder(cwd)) throw new Error(missingFolderMessage(cwd));
    const { HOLDFAST_TOKEN, ...env } = process.env;
    this.#child = spawn('sh', ['-c', SUPERVISOR, 'sh', command, randomUUID()], {
      cwd,
      env,
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    });
    let stderr = '';
    this.#child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr = keepEnds(stderr + text, RAW_STDERR_END_CHARS);
    });
    // A program is free not to read its input.
    this.#child.stdin.on('error', () => undefined);
    this.#child.stdio[3]?.on('error', () => undefined);
    this.#child.on('exit', () => this.end());
    this.failure = new Promise((resolve) => {
      this.#child.on('error', (error) => resolve(startFailure(error, cwd)));
      this.#child.on('close', (code, signal) => {
        const how = signal ? `was ended by ${signal}` : `exited with status ${code}`;
        const words = keepEnds(stripVTControlCharacters(stderr).trim(), STDERR_END_CHARS);
        resolve(code === 0 ? undefined : [`The agent ${how}`, words].filter(Boolean).join(': '));
      });
    });
  }

  get stdin(): Writable {
    return this.#child.stdin;
  }

  get stdout(): Readable {
    return this.#child.stdout;
  }

  /** Whether the shell found no such program. */
  get wasNotFound(): boolean {
    return this.#child.exitCode === 127;
  }

  /** Lets the processes that left the group, such as a build's daemon, outlive it. */
  spareStrays(): void {
    (this.#child.stdio[3] as Writable).write('spare\n');
  }

  /** Sends the group SIGTERM, and SIGKILL two seconds later. */
  end(): void {
    this.#child.stdio[3]?.destroy();
    // A daemon that left the group could hold the pipes open for good.
    setTimeout(() => this.#child.stdio.forEach((pipe) => pipe?.destroy()), 3000).unref();
  }
}

/** Node reports "spawn sh ENOENT" for a missing folder too, so the real cause must be found. */
function startFailure(error: unknown, cwd: string): string {
  if (!realFolder(cwd)) return missingFolderMessage(cwd);
  const code = codeOf(error);
  if (code === 'EACCES') return `The gateway may not enter the folder ${cwd}, or may not run sh`;
  const cause = code === 'ENOENT' ? "sh is not on the gateway's PATH" : messageOf(error);
  return `The agent could not start: ${cause}`;
}
