import type { FastifyBaseLogger } from 'fastify';
import type { AgentRegistry } from '../agents/agent-registry.ts';
import type { ChangeTracker } from '../changes/tracker.ts';
import type { Store } from '../store/store.ts';
import type { ActiveRuns } from './active-runs.ts';
import type { EventLog } from './event-log.ts';
import type { Reports } from './reports.ts';

/** What the parts that run tasks share. */
export interface Core {
  readonly store: Store;
  readonly eventLog: EventLog;
  readonly registry: AgentRegistry;
  readonly runs: ActiveRuns;
  readonly reports: Reports;
  readonly changes: ChangeTracker;
  readonly logger: FastifyBaseLogger;
  /** Aborted when the gateway shuts down, after which the store must not be used. */
  readonly closed: AbortSignal;
}

/**
 * Does some work in the store for an agent, which can do nothing about a failure. The result is
 * undefined if the disk refuses it, if the conversation was deleted, or if the gateway has closed.
 */
export function forAgent<T>(core: Core, conversationId: number, work: () => T): T | undefined {
  try {
    return !core.closed.aborted && core.store.conversations.byId(conversationId)
      ? work()
      : undefined;
  } catch (error) {
    core.logger.error({ err: error }, 'Cannot store what an agent said');
    return undefined;
  }
}
