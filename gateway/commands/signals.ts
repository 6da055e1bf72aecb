import { isatty } from 'node:tty';

/** What a signal can ask of a running gateway. */
export interface Controls {
  reload(): void;
  /** Starts no more tasks, and resolves once the running ones have ended. */
  drain(): Promise<void>;
  /** Interrupts any running tasks, and closes the store. */
  stop(): PromiseLike<void>;
}

const hasTerminal = (): boolean => [0, 1, 2].some(isatty);

/** SIGHUP reloads, SIGUSR2 drains and then exits, and SIGINT and SIGTERM exit at once. */
export function handleSignals(controls: Controls): void {
  let exiting: PromiseLike<void> | undefined;
  const exit = (): void => {
    exiting ??= controls.stop().then(() => process.exit(0));
  };
  process.on('SIGINT', exit).on('SIGTERM', exit);

  let draining: Promise<void> | undefined;
  process.on('SIGUSR2', () => {
    draining ??= controls.drain().then(exit);
  });

  // Closing a terminal also sends SIGHUP. A gateway that lived on would hold its port unseen.
  const startedInTerminal = hasTerminal();
  process.on('SIGHUP', () => {
    if (startedInTerminal && !hasTerminal()) exit();
    else if (!exiting) controls.reload();
  });
}
