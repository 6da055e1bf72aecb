import type { AgentRegistry } from './agents/agent-registry.ts';
import type { ChangeSets } from './changes/change-sets.ts';
import type { ChangeTracker } from './changes/tracker.ts';
import type { UndoService } from './changes/undo/undo-service.ts';
import type { Workspaces } from './files/workspaces.ts';
import type { Authenticator } from './http/authenticator.ts';
import type { Pusher } from './push/pusher.ts';
import type { Access } from './store/access.ts';
import type { Housekeeper } from './store/housekeeper.ts';
import type { Store } from './store/store.ts';
import type { ConversationService } from './tasks/conversation-service.ts';
import type { EventLog } from './tasks/event-log.ts';
import type { OptionsService } from './tasks/options-service.ts';
import type { Scheduler } from './tasks/scheduler.ts';
import type { TaskService } from './tasks/task-service.ts';
import type { WorktreeService } from './tasks/worktree-service.ts';

/** What the two protocols' routes are built on. */
export interface Services {
  readonly store: Store;
  readonly access: Access;
  readonly authenticator: Authenticator;
  readonly eventLog: EventLog;
  readonly scheduler: Scheduler;
  readonly tasks: TaskService;
  readonly conversations: ConversationService;
  readonly options: OptionsService;
  readonly changes: ChangeTracker;
  readonly changeSets: ChangeSets;
  readonly undos: UndoService;
  readonly workspaces: Workspaces;
  readonly worktrees: WorktreeService;
  readonly housekeeper: Housekeeper;
  readonly pusher: Pusher;
  readonly registry: AgentRegistry;
  /** How long a stream may be silent before the gateway sends a heartbeat. */
  readonly heartbeatMs: number;
  /** How long a WebSocket's client may be silent before the gateway closes it. */
  readonly idleMs: number;
}
