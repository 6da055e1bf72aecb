import type { AcpProcess } from './acp-process.ts';

/**
 * Ends a process whose turn has hung, until the returned function is called. A model or a tool may
 * be silent for long, so an agent that is known to answer while it works is asked for a sign of life.
 */
export function watchForHang(
  process: AcpProcess,
  answersWhileWorking: boolean,
  isWaiting: () => boolean,
): () => void {
  const { checkMs, hungMs } = process.waits;
  let excusedAt = performance.now();
  const timer = setInterval(() => {
    if (isWaiting()) excusedAt = performance.now();
    if (Math.min(process.silentMs, performance.now() - excusedAt) >= hungMs) {
      const minutes = Math.round(hungMs / 60_000);
      process.kill(`The agent was ended, because it said nothing for ${minutes} minutes`);
    } else if (answersWhileWorking && process.silentMs >= checkMs) {
      // No agent has this method, and its refusal is the sign of life.
      const ping = process.agent.request('_holdfast/ping', {});
      process.withTimeout(ping, 'answer').catch(() => undefined);
    }
  }, checkMs).unref();
  return () => clearInterval(timer);
}
