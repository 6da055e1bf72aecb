import { inject, Injectable } from '@angular/core';
import { Servers } from '../../servers/servers';
import { ConversationRepository } from '../../storage/conversation-repository';
import type { HostRequest } from '../../stream-host/definitions';
import { STREAM_HOST } from '../../stream-host/stream-host';
import { Adapters } from './protocol-adapter';
import { tasksIn, type LiveTask, type Work } from './work-state';

/** Hands pending rows to the host. Call it during a turn of the executor, so that no row ends meanwhile. */
@Injectable({ providedIn: 'root' })
export class Dispatcher {
  readonly #host = inject(STREAM_HOST);
  readonly #servers = inject(Servers);
  readonly #adapters = inject(Adapters);
  readonly #conversations = inject(ConversationRepository);

  /** Submits a conversation's rows in order, after a Send. The host ignores those that it holds. */
  async send(work: Work, conversationId: string): Promise<void> {
    for (const task of tasksIn(work, conversationId)) await this.submit(task, work, true);
  }

  /** Submits every row, and every Stop and answer that a shared stream is still owed. */
  async resume(work: Work): Promise<void> {
    for (const task of work.tasks.values()) await this.submit(task, work);
    for (const { serverId, stream, stop, answers } of work.streams.values()) {
      if (!this.#servers.opened.includes(serverId)) continue;
      if (stop) await this.#host.stop({ serverId, stream, ...stop });
      for (const answer of answers) await this.#host.answer({ serverId, stream, answer });
    }
  }

  /** A task as the host takes it. Undefined if it has ended, or its user is signed out. */
  requestOf(task: LiveTask, work: Work): HostRequest | undefined {
    const { serverId, requestId, conversationId, text, attachments, stopped, refusal } = task;
    const conversation = this.#conversations.all().get(conversationId);
    if (!conversation || task.ending || !this.#servers.opened.includes(serverId)) return undefined;
    const { title, agent, folder, agentSession } = conversation;
    const message = { serverId, requestId, conversationId, text, attachments, stopped, refusal };
    return this.#adapters
      .of(task)
      .requestOf(
        task,
        { ...message, createdAt: task.createdAt, title, agent, folder, agentSession },
        work,
      );
  }

  async submit(task: LiveTask, work: Work, userInitiated = false): Promise<void> {
    const request = this.requestOf(task, work);
    if (request) await this.#host.submit({ request, userInitiated });
  }
}
