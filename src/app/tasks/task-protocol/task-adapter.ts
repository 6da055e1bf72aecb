import { inject, Injectable } from '@angular/core';
import { defer, type Observable } from 'rxjs';
import { fieldsOf } from '../../../protocol/sse';
import { Subagent } from '../../../protocol/task-events';
import { keepsConversations, Servers } from '../../servers/servers';
import { ConversationRepository, newConversation } from '../../storage/conversation-repository';
import { isSubagent } from '../../storage/conversation-state';
import type { Statement } from '../../storage/database';
import type { PendingPost } from '../../storage/pending';
import type { Conversation } from '../../storage/records';
import { MESSAGES } from '../../storage/tables';
import type { RequestBase, TaskRequest } from '../../stream-host/definitions';
import type { HostState } from '../../stream-host/host-state';
import type { JournalRecord, TypedRequest } from '../../stream-host/journal-entry';
import { STREAM_HOST } from '../../stream-host/stream-host';
import { ChatStreamExecutor } from '../engine/chat-stream-executor';
import { endStatements } from '../engine/checkpoint';
import { Dispatcher } from '../engine/dispatcher';
import { newAsks, type Milestone } from '../engine/milestones';
import type { NewMessage, ProtocolAdapter } from '../engine/protocol-adapter';
import { viewOfTask, type TaskView } from '../engine/task-view';
import { combined, tasksIn, type Change, type StreamRef, type Work } from '../engine/work-state';
import { encodeAnswer } from '../reply/answer-body';
import { isCutOff, textOf } from '../reply/reply';
import { foldTask, repairOf, type Post } from './fold-task';
import { isFreeStream, subagentChange } from './followed-task';
import { ConversationSync } from './sync/conversation-sync';
import { TaskFetcher } from './sync/task-fetcher';
import { conversationStatements, isResult, replyStatements } from './task-result';

/** The task protocol: each message is one POST, and its reply is a stream that can be resumed. */
@Injectable({ providedIn: 'root' })
export class TaskAdapter implements ProtocolAdapter<PendingPost> {
  readonly #host = inject(STREAM_HOST);
  readonly #servers = inject(Servers);
  readonly #conversations = inject(ConversationRepository);
  readonly #executor = inject(ChatStreamExecutor);
  readonly #dispatcher = inject(Dispatcher);
  readonly #sync = inject(ConversationSync);
  readonly #fetcher = inject(TaskFetcher);

  readonly protocol = 'task';
  readonly encodeAnswer = encodeAnswer;

  start(): void {
    this.#sync.start();
  }

  createTask(
    { steer, settings, ...message }: NewMessage,
    conversation: Conversation,
    newestOrdinal: number,
    work: Work,
  ): PendingPost {
    const { id, serverId, remoteId: conversationId, agent, folder, agentSession } = conversation;
    const ahead = tasksIn(work, id).findLast(({ stopped, ending }) => !stopped && !ending);
    const waits = !steer && keepsConversations(this.#servers.get(serverId));
    const after = waits ? ahead?.requestId : undefined;
    const choices = { settings: settings ?? conversation.settings, steer: steer || undefined };
    const place = { agent, folder, agentSession, worktree: conversation.worktree || undefined };
    const frozen = { conversationId, after, ...place, ...choices };
    const ordinal = Math.floor(newestOrdinal) + 1;
    return { ...message, protocol: 'task', ordinal, frozen, needsSync: false, answers: [] };
  }

  conversationOf(request: TypedRequest): Conversation {
    const {
      serverId,
      conversationId,
      remoteConversationId = conversationId,
      agent,
      title,
    } = request;
    const own = this.#conversations.all().get(conversationId);
    const known =
      this.#conversations.byRemoteId(serverId, remoteConversationId) ??
      (own?.serverId === serverId ? own : undefined);
    if (known) return known;
    const id = this.#conversations.idFor(serverId, remoteConversationId);
    return {
      ...newConversation(id, { serverId, agent }, 'task', title),
      remoteId: remoteConversationId,
    };
  }

  asSent(task: PendingPost, { remoteConversationId, agent }: TypedRequest): PendingPost {
    return { ...task, frozen: { conversationId: remoteConversationId, agent } };
  }

  createTreeStop(message: NewMessage, taskId: string): PendingPost {
    const stop = { taskId, descendants: true, ordinal: 0, needsSync: false, answers: [] };
    return { ...message, ...stop, protocol: 'task' };
  }

  requestOf(task: Post, base: RequestBase, work: Work): TaskRequest {
    const { taskId, lastEventId: cursor, answers, state, stopped, descendants } = task;
    const { conversationId, agent, folder, agentSession, after, ...extra } = task.frozen ?? {};
    const conversation = this.#conversations.all().get(task.conversationId);
    const remoteConversationId = task.frozen ? conversationId : conversation?.remoteId;
    return {
      ...base,
      ...{ remoteConversationId, agent, folder, agentSession, after },
      ...{ protocol: 'task', taskId, cursor, answers, descendants },
      extraFields: Object.values(extra).some(Boolean) ? JSON.stringify(extra) : undefined,
      accepted: state === 'accepted' || state === 'started',
      subagent: conversation && isSubagent(conversation),
      withdrawFirst: stopped && !descendants ? stoppedFollowUps(task, work) : undefined,
    };
  }

  foldTask(task: Post, record: JournalRecord, work: Work): Change {
    const change = foldTask(task, record);
    if (record.kind !== 'event' || record.type !== 'subagent') return change;
    const event = Subagent.safeParse({ ...fieldsOf(record.data), type: record.type }).data;
    const parent = this.#conversations.all().get(task.conversationId);
    const { conversation_id: remoteId, request_id: requestId = '' } = event ?? {};
    const follows =
      keepsConversations(this.#servers.get(task.serverId)) && isFreeStream(requestId, work);
    if (!event || !remoteId || !follows || parent?.erased) return change;
    const conversationId = this.#conversations.idFor(task.serverId, remoteId);
    return combined(change, subagentChange(event, task, parent, conversationId));
  }

  resultStatements(task: Post, seen: boolean): Statement[] {
    const { requestId: id, conversationId, taskId, state } = task;
    const conversation = this.#conversations.all().get(conversationId);
    return [
      ...endStatements(task, state === 'started'),
      MESSAGES.update({ conversationId, id, taskId }),
      ...replyStatements(task, Date.now()),
      ...(conversation ? conversationStatements(task, conversation, seen) : []),
    ];
  }

  loadEarlier(conversation: Conversation): Promise<void> {
    return this.#fetcher.fetchEarlier(conversation);
  }

  viewOf(task: Post, host: HostState): TaskView {
    return { ...viewOfTask(task, host), report: task.report, treeStop: task.descendants };
  }

  recover(work: Work): Change {
    return {
      effects: postsOf(work)
        .filter(({ needsSync }) => needsSync)
        .map(repairOf),
    };
  }

  /** The host attaches again at the draft's cursor, and the missed events come through the journal. */
  repair({ stream: requestId }: StreamRef): Observable<unknown> {
    return defer(() =>
      this.#executor.run(async (work) => {
        const task = postsOf(work).find((each) => each.requestId === requestId && each.needsSync);
        const request = task && this.#dispatcher.requestOf(task, work);
        if (request?.protocol === 'task') await this.#host.reattach({ request });
      }),
    );
  }

  milestones(before: Work, after: Work): Milestone[] {
    return postsOf(after).flatMap((task) => {
      const old = before.tasks.get(task.requestId);
      if (!old || old === task) return [];
      const asks = newAsks(task.conversationId, old.draft, task.draft);
      const told = isResult(task) || (task.ending?.kind === 'stopped' && !task.descendants);
      return told && !old.ending ? [...asks, endOf(task)] : asks;
    });
  }
}

function postsOf({ tasks }: Work): Post[] {
  return [...tasks.values()].filter((task) => task.protocol === 'task');
}

/** The request ids of the stopped tasks that wait behind one, newest first. */
function stoppedFollowUps({ conversationId, ordinal }: Post, work: Work): string[] {
  return postsOf(work)
    .filter((each) => each.conversationId === conversationId && each.ordinal > ordinal)
    .filter(({ stopped, ending }) => stopped && !ending)
    .map(({ requestId }) => requestId)
    .reverse();
}

function endOf({ conversationId, requestId: key, ending, draft }: Post): Milestone {
  if (ending?.kind === 'failed') return { conversationId, key, kind: 'failed', text: ending.error };
  const completed = draft.some(isCutOff) ? 'cut_off' : 'finished';
  return {
    conversationId,
    key,
    kind: ending?.kind === 'completed' ? completed : 'stopped',
    text: textOf(draft),
  };
}
