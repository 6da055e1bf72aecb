import type { AgentRegistry } from './agents/agent-registry.ts';
import type { Authenticator } from './http/authenticator.ts';
import type { Access } from './store/access.ts';
import type { Store } from './store/store.ts';
import type { EventLog } from './tasks/event-log.ts';
import type { Scheduler } from './tasks/scheduler.ts';
import type { TaskService } from './tasks/task-service.ts';

/** What the two protocols' routes are built on. */
export interface Services {
  readonly store: Store;
  readonly access: Access;
  readonly authenticator: Authenticator;
  readonly eventLog: EventLog;
  readonly scheduler: Scheduler;
  readonly tasks: TaskService;
  readonly registry: AgentRegistry;
  /** Of silence on a stream before a comment or a ping goes out. */
  readonly heartbeatMs: number;
  /** Of silence from a WebSocket before it is closed. */
  readonly idleMs: number;
}
