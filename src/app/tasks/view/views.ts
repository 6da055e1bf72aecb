import type { SessionRun, SessionState } from '../../storage/pending';
import type { ReplyPart } from '../../storage/reply-part';
import type { HostState, LinkState } from '../../stream-host/host-state';
import { sessionStream } from '../../stream-host/journal-entry';
import { isAsking } from '../reply/asks';
import type { LiveTask } from '../task-protocol/fold-task';
import { sessionKey, type Work } from '../engine/work-state';
import type { Progress, TaskView } from '../engine/task-view';

const WAITING = { unsent: 'unsent', in_doubt: 'unconfirmed', accepted: 'accepted' } as const;

function progressOf(parts: readonly ReplyPart[], run?: SessionRun): Progress {
  if (isAsking(parts)) return 'asking';
  if (run?.waitsElsewhere) return 'asking_elsewhere';
  return parts.length ? 'streaming' : 'typing';
}

/** How a message sent from here is doing. On a session server, its reply is its session's run. */
export function viewOfTask(task: LiveTask, { sessions }: Work, host: HostState): TaskView {
  const { serverId, requestId, sessionId, state } = task;
  const session =
    sessionId === undefined ? undefined : sessions.get(sessionKey(serverId, sessionId));
  // Mao can run a queued message under our id, so a run is this task's only once it is accepted.
  const isOwnRun = state === 'accepted' && (session?.run?.executionId ?? requestId) === requestId;
  const run = isOwnRun ? session?.run : undefined;
  const parts = run?.parts ?? task.draft;
  const progress = state === 'started' || run ? progressOf(parts, run) : WAITING[state];
  return {
    serverId,
    stream: requestId,
    askStream: sessionId === undefined ? requestId : sessionStream(sessionId),
    progress: task.ending ? 'finishing' : progress,
    link: linkOf(task, host),
    stopping: task.stopped && !task.ending,
    parts,
    partial: run?.partial ?? false,
  };
}

/** How a session's run is doing, if it has one. */
export function viewOfSession(
  { serverId, sessionId, run, stop }: SessionState,
  host: HostState,
): TaskView | undefined {
  if (!run) return undefined;
  const stream = sessionStream(sessionId);
  return {
    serverId,
    stream,
    askStream: stream,
    progress: run.ended ? 'finishing' : progressOf(run.parts, run),
    link: socketLink(serverId, host),
    stopping: stop !== undefined && !run.ended,
    parts: run.parts,
    partial: run.partial,
  };
}

function linkOf(
  { serverId, requestId, state, refusal, stopped }: LiveTask,
  host: HostState,
): LinkState {
  const link = host.accounts[serverId]?.requests[requestId];
  if (state === 'accepted' || state === 'started') return link ?? { kind: 'live' };
  // Until a refusal is stored, a restart would send the message again, so it is not shown yet.
  const unstored = link?.kind === 'refused' && !link.retrying && !refusal && !stopped;
  return !link || unstored ? { kind: 'connecting' } : link;
}

function socketLink(serverId: string, { online, accounts }: HostState): LinkState {
  const account = accounts[serverId];
  if (account?.needsSignIn) return { kind: 'needs_sign_in' };
  if (account?.socket === 'open') return { kind: 'live' };
  return { kind: online ? 'reconnecting' : 'offline' };
}
