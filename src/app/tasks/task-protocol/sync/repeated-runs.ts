import { inject, Injectable } from '@angular/core';
import type { TaskRow } from '../../../../protocol/conversation-api';
import { ConversationClient } from '../../../servers/conversation-client';
import { MessageRepository } from '../../../storage/message-repository';
import { replyId, type Conversation } from '../../../storage/records';

/** The codes with which the server itself ends a task. With any other, the device gave up on it. */
const ENDED_BY_SERVER = ['agent_failed', 'interrupted', 'skipped'];

const isUnfinished = ({ status }: Pick<TaskRow, 'status'>): boolean =>
  ['queued', 'running', 'waiting'].includes(status);

/**
 * A server that is restored from a backup runs the tasks that were queued in it. A device that has
 * the result of one would never follow it again, or show what it asks, so it stops that second run.
 */
@Injectable({ providedIn: 'root' })
export class RepeatedRuns {
  readonly #client = inject(ConversationClient);
  readonly #messages = inject(MessageRepository);

  async stop({ id, serverId }: Conversation, rows: readonly TaskRow[]): Promise<void> {
    // The newest goes first, since stopping a task starts the next.
    const unfinished = rows.filter(isUnfinished).toSorted((a, b) => b.order - a.order);
    for (const row of unfinished) {
      if (!(await this.#hasResult(id, row))) continue;
      // The page may only be older than the result.
      if (isUnfinished(await this.#client.task(serverId, row.task_id)))
        await this.#client.cancel(serverId, row.task_id);
    }
  }

  async #hasResult(conversationId: string, { request_id: id, task_id }: TaskRow): Promise<boolean> {
    const { outcome, steeredInto, taskId } =
      (await this.#messages.outline(conversationId, id)) ?? {};
    if (taskId !== task_id) return false;
    if (outcome?.kind === 'failed') return ENDED_BY_SERVER.includes(outcome.code ?? '');
    if (outcome?.kind === 'stopped' || steeredInto) return true;
    return (await this.#messages.outline(conversationId, replyId(id))) !== undefined;
  }
}
