import { inject, Injectable } from '@angular/core';
import { Servers } from '../../servers/servers';
import { ConversationRepository } from '../../storage/conversation-repository';
import type { HostRequest } from '../../stream-host/definitions';
import { sessionStream } from '../../stream-host/journal-entry';
import { STREAM_HOST } from '../../stream-host/stream-host';
import type { LiveTask } from '../task-protocol/fold-task';
import type { WorkState, Work } from './work-state';

/** The request ids of the stopped tasks that wait behind one, newest first. */
function stoppedFollowUps({ conversationId, ordinal }: LiveTask, tasks: Work['tasks']): string[] {
  return [...tasks.values()]
    .filter((each) => each.conversationId === conversationId && each.ordinal > ordinal)
    .filter(({ stopped, ending }) => stopped && !ending)
    .map(({ requestId }) => requestId)
    .reverse();
}

/** Hands pending rows to the host. Call it inside the executor's queue, where no row can end meanwhile. */
@Injectable({ providedIn: 'root' })
export class Dispatcher {
  readonly #host = inject(STREAM_HOST);
  readonly #servers = inject(Servers);
  readonly #conversations = inject(ConversationRepository);

  /** Submits a conversation's rows in order, after a Send. The host ignores those that it holds. */
  async send({ tasks }: WorkState, conversationId: string): Promise<void> {
    for (const task of tasks.values())
      if (task.conversationId === conversationId) await this.#submit(task, tasks, true);
  }

  /** Submits every row, and every Stop and answer that a session is still owed. */
  async resume({ tasks, sessions }: WorkState): Promise<void> {
    for (const task of tasks.values()) await this.#submit(task, tasks, false);
    for (const { serverId, sessionId, stop, answers } of sessions.values()) {
      if (!this.#servers.opened.includes(serverId)) continue;
      const target = { serverId, stream: sessionStream(sessionId) };
      if (stop) await this.#host.stop({ ...target, ...stop });
      for (const answer of answers) await this.#host.answer({ ...target, answer });
    }
  }

  /** Has the host attach again, at the draft's cursor, each task that has met a gap. */
  repair({ tasks, broken }: WorkState): void {
    for (const requestId of broken) {
      const task = tasks.get(requestId);
      if (task && !this.#servers.opened.includes(task.serverId)) continue;
      broken.delete(requestId);
      const request = task?.needsSync ? this.#requestOf(task, tasks) : undefined;
      if (request?.protocol === 'task') void this.#host.reattach({ request });
    }
  }

  async #submit(task: LiveTask, tasks: Work['tasks'], userInitiated: boolean): Promise<void> {
    const request = this.#requestOf(task, tasks);
    if (request) await this.#host.submit({ request, userInitiated });
  }

  #requestOf(task: LiveTask, tasks: Work['tasks']): HostRequest | undefined {
    const { serverId, requestId, conversationId, text, attachments, stopped, refusal, state } =
      task;
    const conversation = this.#conversations.all().get(conversationId);
    if (!conversation || task.ending || !this.#servers.opened.includes(serverId)) return undefined;
    const { title, agent, folder, agentSession } = conversation;
    const common = {
      serverId,
      requestId,
      conversationId,
      text,
      attachments,
      stopped,
      refusal,
      title,
      agent,
      folder,
      agentSession,
    };
    if (task.protocol === 'task') {
      const { taskId, lastEventId: cursor, answers } = task;
      const accepted = state === 'accepted' || state === 'started';
      const withdrawFirst = stopped ? stoppedFollowUps(task, tasks) : undefined;
      return { ...common, protocol: 'task', taskId, cursor, answers, accepted, withdrawFirst };
    }
    const delivery = state === 'started' ? 'accepted' : state;
    const sessionId = task.sessionId ?? conversation.sessionId;
    return {
      ...common,
      protocol: 'session',
      sessionId,
      delivery,
      afterMessageId: task.afterMessageId,
    };
  }
}
