import { RequestError } from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import type { Dialect, DialectHost } from './dialect.ts';

const ThreadStatus = z.object({
  codex: z.object({ threadStatus: z.object({ type: z.string() }) }),
});
const Locked = z.object({ reason: z.literal('thread_active_writer') });

/** Codex. It locks a session while it has it open, and can read one without the lock. */
export function codex({ process, setWorking }: DialectHost): Dialect {
  const subagents = new Set<string>();
  return {
    locksSession: true,
    outlivesCancel: true,
    isInUse: (error) => error instanceof RequestError && Locked.safeParse(error.data).success,
    readSession: (sessionId) =>
      process.agent.request('_session/read', { sessionId }).then(() => ({})),
    translate(notification) {
      const { sessionId, update } = notification;
      if (update.sessionUpdate === 'subagent_update') subagents.add(update.sessionId);
      if (update.sessionUpdate === 'session_info_update' && !subagents.has(sessionId)) {
        const status = ThreadStatus.safeParse(update._meta).data?.codex.threadStatus;
        if (status) setWorking(status.type === 'active');
      }
      return [notification];
    },
  };
}
