import {
  isActive,
  type Activity,
  type ChildSession,
  type MessagePage,
  type QueuedMessage,
  type Session,
  type Todo,
} from '../../../protocol/session-api';
import { ended, planOf, unfinishedRuns } from './fold-session';
import type { Endings } from './session-endings';
import type { SessionState } from './session-state';

/** All that REST says of a session at about one moment. */
export interface SessionSnapshot {
  /** What the app knew when the fetch began. */
  readonly before: SessionState;
  /** The server itself has said that it has no such session. */
  readonly deleted?: boolean;
  /** Absent when it is deleted, or is someone else's. */
  readonly found?: {
    readonly session: Session;
    readonly page: MessagePage;
    readonly todos: Todo[];
    readonly queue: QueuedMessage[];
    readonly activities: Activity[];
    readonly children: ChildSession[];
  };
}

/** A session's state after a fetch, and the endings to store with the fetched messages. */
export function repaired(
  now: SessionState,
  { before, found }: SessionSnapshot,
): { state: SessionState; endings: Endings } {
  // A list that a live frame has changed since the fetch began is newer than the fetched one.
  const newer = <Key extends keyof SessionState>(
    key: Key,
    fetched?: SessionState[Key],
  ): SessionState[Key] => (now[key] === before[key] && fetched) || now[key];
  const lists = {
    todos: newer('todos', found && planOf(found.todos)),
    queue: newer('queue', found?.queue),
    activities: newer('activities', found?.activities),
  };
  if (now.needsSync !== before.needsSync)
    return { state: { ...now, ...lists }, endings: { runs: [] } };

  const phase = found?.session.phase ?? 'IDLE';
  const unchanged = now.run === before.run;
  const settled = unchanged && !isActive(phase) ? ended(now, phase) : now;
  const runsNewest =
    now.nextMessageId === undefined && now.run?.executionId === before.run?.executionId;
  const newestId = found?.page.messages.findLast(({ role }) => role === 'USER')?.id;
  const run = settled.run && {
    ...settled.run,
    messageId: settled.run.messageId ?? (runsNewest ? newestId : undefined),
  };
  const live = run && !run.ended ? { ...run, earlier: undefined } : undefined;
  return {
    state: { ...settled, ...lists, needsSync: 0, run: live },
    endings: { runs: unfinishedRuns(run), session: runsNewest ? found?.session : undefined },
  };
}
