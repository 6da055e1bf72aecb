import type { SessionState } from '../storage/pending';
import type { ReplyPart } from '../storage/reply-part';
import type { HostState, LinkState } from '../stream-host/host-state';
import { sessionStream } from '../stream-host/journal-entry';
import type { LiveTask } from './fold-task';
import { sessionKey, type Work } from './ledger';
import { isAsking } from './reply';
import type { Progress, TaskView } from './task-view';

function progressOf(parts: readonly ReplyPart[]): Progress {
  if (isAsking(parts)) return 'asking';
  return parts.length ? 'streaming' : 'typing';
}

/** How a message sent from here is doing. On a session server, its reply is its session's run. */
export function viewOfTask(task: LiveTask, { sessions }: Work, host: HostState): TaskView {
  const { serverId, requestId, sessionId, state } = task;
  const session =
    sessionId === undefined ? undefined : sessions.get(sessionKey(serverId, sessionId));
  const run =
    session?.run && (session.run.executionId ?? (state === 'accepted' && requestId)) === requestId
      ? session.run
      : undefined;
  const parts = run?.parts ?? task.draft;
  const waiting = state === 'accepted' ? 'accepted' : 'unsent';
  const begun = state === 'started' || run;
  return {
    serverId,
    stream: requestId,
    askStream: sessionId === undefined ? requestId : sessionStream(sessionId),
    progress: task.ending ? 'finishing' : begun ? progressOf(parts) : waiting,
    link: host.accounts[serverId]?.requests[requestId] ?? {
      kind: waiting === 'unsent' && !begun ? 'connecting' : 'live',
    },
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
    progress: run.ended ? 'finishing' : progressOf(run.parts),
    link: socketLink(serverId, host),
    stopping: stop !== undefined && !run.ended,
    parts: run.parts,
    partial: run.partial,
  };
}

function socketLink(serverId: string, { online, accounts }: HostState): LinkState {
  const account = accounts[serverId];
  if (account?.needsSignIn) return { kind: 'needs_sign_in' };
  if (!online) return { kind: 'offline' };
  return { kind: account?.socket === 'open' ? 'live' : 'reconnecting' };
}
