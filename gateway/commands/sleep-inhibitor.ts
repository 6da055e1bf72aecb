import { spawn, type ChildProcess } from 'node:child_process';

/**
 * Each command keeps the machine awake for as long as `cat` runs. That reads a pipe from the
 * gateway, so it ends when the gateway closes the pipe or dies, even by SIGKILL.
 */
const COMMANDS: Partial<Record<NodeJS.Platform, readonly [string, ...string[]]>> = {
  darwin: ['caffeinate', '-i', 'cat'],
  linux: ['systemd-inhibit', '--what=idle', '--who=Holdfast', '--why=A task is running', 'cat'],
};

/** Keeps the machine from idle sleep, where the system allows it. */
export class SleepInhibitor {
  readonly #report: (sentence: string) => void;
  /** Undefined where there is no such command, and once it has failed. */
  #command = COMMANDS[process.platform];
  #child?: ChildProcess;

  /** `report` is called at most once, if the machine cannot be kept awake. */
  constructor(report: (sentence: string) => void) {
    this.#report = report;
  }

  hold(): void {
    if (this.#child || !this.#command) return;
    const [program, ...args] = this.#command;
    try {
      // In a group of its own, it is spared by a SIGHUP that is sent to the gateway's group.
      this.#child = spawn(program, args, { detached: true, stdio: ['pipe', 'ignore', 'ignore'] })
        .on('error', () => this.#giveUp())
        .on('exit', (status) => {
          if (status) this.#giveUp();
        });
    } catch {
      this.#giveUp();
    }
  }

  release(): void {
    this.#child?.stdin?.destroy();
    this.#child = undefined;
  }

  #giveUp(): void {
    if (!this.#command) return;
    this.#report(`The machine may sleep during a task: ${this.#command[0]} does not work here.`);
    this.#command = undefined;
  }
}
