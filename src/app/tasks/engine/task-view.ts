import type { Activity, QueuedMessage } from '../../../protocol/session-api';
import type { PlanItem } from '../../../protocol/task-events';
import type { AgentReport } from '../../storage/records';
import type { ReplyPart } from '../../storage/reply-part';
import type { HostState, LinkState } from '../../stream-host/host-state';
import type { StreamId } from '../../stream-host/journal-entry';
import { isAsking } from '../reply/asks';
import type { LiveTask, StreamRef } from './work-state';

/** How far the server has got, as far as the app has heard. */
export type Progress =
  /** It has not left this device. */
  | 'unsent'
  /** It may have reached the server, which has not said so. */
  | 'unconfirmed'
  | 'accepted'
  /** The agent has started and produced nothing yet. */
  | 'typing'
  | 'streaming'
  /** The agent waits for an answer. */
  | 'asking'
  /** The agent waits for an approval that only the user's computer can give. */
  | 'asking_elsewhere'
  /** Over, and the result is being fetched or stored. */
  | 'finishing';

/** Unfinished work: a message sent from here, or a run that another device began. */
export interface TaskView extends StreamRef {
  /** Where its asks are answered, which may be a shared stream. */
  readonly askStream: StreamId;
  readonly progress: Progress;
  /** The connection. With `progress` it tells "not sent yet" from "may still be running". */
  readonly link: LinkState;
  /** Stop is stored, and the server has not confirmed it. */
  readonly stopping: boolean;
  readonly parts: readonly ReplyPart[];
  /** The start of the text was missed; the whole reply follows. */
  readonly partial: boolean;
  readonly report?: AgentReport;
  /** It has no message. It is only a Stop for sub-agents. */
  readonly treeStop?: boolean;
}

/** What a shared stream says of its conversation, besides the stored messages. */
export interface SharedView {
  /** The run that is under way, whichever device began it, with its request id if that is known. */
  readonly run?: TaskView & { readonly requestId?: string };
  readonly todos: readonly PlanItem[];
  /** The messages that wait on the server. */
  readonly queue: readonly QueuedMessage[];
  readonly activities: readonly Activity[];
}

/** All that is running in one conversation. */
export interface LiveConversation {
  /** The pending rows, in order. */
  readonly tasks: readonly TaskView[];
  readonly shared?: SharedView;
}

const BEFORE_START = { unsent: 'unsent', in_doubt: 'unconfirmed', accepted: 'accepted' } as const;

/** How far an agent that has started has got. */
export function progressOf(parts: readonly ReplyPart[]): Progress {
  if (isAsking(parts)) return 'asking';
  return parts.length ? 'streaming' : 'typing';
}

/** How a task is doing, as far as its own row and its connection tell. */
export function viewOfTask(task: LiveTask, host: HostState): TaskView {
  const { protocol, serverId, requestId: stream, state, draft: parts, ending } = task;
  const progress = state === 'started' ? progressOf(parts) : BEFORE_START[state];
  return {
    protocol,
    serverId,
    stream,
    askStream: stream,
    progress: ending ? 'finishing' : progress,
    link: linkOf(task, host),
    stopping: task.stopped && !ending,
    parts,
    partial: false,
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
