/** How long the gateway waits for an agent. */
export const ACP_WAITS = {
  /** The wait for its answer to the handshake. */
  startMs: 60_000,
  /** The wait for its answer to any other request that is not a prompt or a load. */
  answerMs: 45_000,
  /** The wait for any sign of progress while it loads a session. */
  loadMs: 10_000,
  /** The wait for it to honour a cancel, before its process is ended. */
  cancelMs: 15_000,
  /** The wait for it to close its session in good order, before its process is ended. */
  closeMs: 2000,
  /** The wait for what a new session announces unasked: its commands, and whether it has a login. */
  announceMs: 5000,
  /** After it has answered, this much silence means that no more updates will follow. */
  quietMs: 700,
  /** The longest wait for that silence. */
  trailingMs: 10_000,
  /** This much silence ends a turn that the agent began, unless it is known to be at work. */
  ownQuietMs: 3000,
  /** A turn that is silent is checked this often for a process that no longer answers. */
  checkMs: 30_000,
  /** A turn that is silent for this long, with no open ask, tool or sub-agent, has hung. */
  hungMs: 15 * 60_000,
  /** A session that has been idle for this long, with no background work, is closed. */
  idleMs: 3 * 60_000,
};
export type AcpWaits = typeof ACP_WAITS;

/** Rejects as soon as `signal` is aborted, and leaves the work to end by itself. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
    signal.throwIfAborted();
    signal.addEventListener('abort', abort);
  });
}

/** The result of `work`, or undefined if it takes longer than `ms`. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => late.resolve(undefined), ms);
  return Promise.race([work, late.promise]).finally(() => clearTimeout(timer));
}
