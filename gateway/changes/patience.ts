/** Waits for some work, but no longer than `ms`, and not once `signal` is aborted. */
export async function waitAtMost(
  ms: number,
  work: Promise<unknown>,
  signal?: AbortSignal,
): Promise<void> {
  if (signal?.aborted) return;
  using waiting = new DisposableStack();
  await new Promise<void>((resolve) => {
    const wake = (): void => resolve();
    waiting.use(setTimeout(wake, ms));
    signal?.addEventListener('abort', wake);
    waiting.defer(() => signal?.removeEventListener('abort', wake));
    work.then(wake, wake);
  });
}
