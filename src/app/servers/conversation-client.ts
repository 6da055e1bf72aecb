import { inject, Injectable } from '@angular/core';
import * as z from 'zod/mini';
import { AgentOptions, Release } from '../../protocol/agent-options';
import {
  ConversationPage,
  ListedConversation,
  LONGEST_WAIT_SECONDS,
  SearchResults,
  Step,
  TaskPage,
  TaskRow,
  Tombstone,
  type ConversationChange,
} from '../../protocol/conversation-api';
import { listOf } from '../../protocol/lenient';
import { Tool } from '../../protocol/task-events';
import type { Conversation } from '../storage/records';
import { agentPath } from './discovery';
import { hasCode, Rest } from './rest';

export type Remote = Pick<Conversation, 'serverId' | 'remoteId'>;

/** Which of a conversation's tasks to fetch. With neither bound, the newest. */
export interface TaskQuery {
  readonly since?: number;
  readonly before?: number;
  /** The user has just opened it, so the server looks for turns that were taken at the desk. */
  readonly open?: true;
}

const ToolBody = z.omit(Tool, { type: true });
const TaskState = z.pick(TaskRow, { status: true });

export const conversationPath = ({ remoteId = '' }: Remote): string =>
  `conversations/${encodeURIComponent(remoteId)}`;

const taskPath = (taskId: string): string => `tasks/${encodeURIComponent(taskId)}`;

export function withQuery(path: string, query: object): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

/** Calls the routes of a server that keeps conversations. */
@Injectable({ providedIn: 'root' })
export class ConversationClient {
  readonly #rest = inject(Rest);

  /** The rows that have changed. With a known `epoch`, it waits for one. */
  list(serverId: string, since: number, epoch?: string): Promise<ConversationPage> {
    const wait = epoch === undefined ? undefined : LONGEST_WAIT_SECONDS;
    return this.#rest.call(
      serverId,
      withQuery('conversations', { since, wait, epoch }),
      ConversationPage,
    );
  }

  tasks(conversation: Remote, query: TaskQuery): Promise<TaskPage> {
    return this.#rest.call(
      conversation.serverId,
      withQuery(`${conversationPath(conversation)}/tasks`, query),
      TaskPage,
    );
  }

  change(conversation: Remote, change: ConversationChange): Promise<ListedConversation> {
    return this.#rest.call(
      conversation.serverId,
      conversationPath(conversation),
      ListedConversation,
      change,
      'PATCH',
    );
  }

  delete(conversation: Remote): Promise<Tombstone> {
    return this.#rest.call(
      conversation.serverId,
      conversationPath(conversation),
      Tombstone,
      undefined,
      'DELETE',
    );
  }

  /** Closes the agent's session, so that it can be resumed at the desk. */
  release(conversation: Remote): Promise<Release> {
    return this.#rest.call(
      conversation.serverId,
      `${conversationPath(conversation)}/release`,
      Release,
      {},
    );
  }

  search(serverId: string, q: string, cursor?: string): Promise<SearchResults> {
    return this.#rest.call(serverId, withQuery('search', { q, cursor }), SearchResults);
  }

  steps(serverId: string): Promise<Step[]> {
    return this.#rest.call(serverId, 'steps', listOf(Step));
  }

  /** False only if the server itself says that it does not know the task. */
  hasTask(serverId: string, taskId: string): Promise<boolean> {
    return this.#rest.call(serverId, taskPath(taskId), z.object({})).then(
      () => true,
      (error: unknown) => (hasCode(error, 'unknown_task') ? false : Promise.reject(error)),
    );
  }

  task(serverId: string, taskId: string): Promise<Pick<TaskRow, 'status'>> {
    return this.#rest.call(serverId, taskPath(taskId), TaskState);
  }

  /** One attempt, for work that its caller repeats. A user's Stop goes through the host. */
  async cancel(serverId: string, taskId: string): Promise<void> {
    await this.#rest.call(serverId, `${taskPath(taskId)}/cancel`, TaskState, {});
  }

  async tool(serverId: string, taskId: string, toolId: string): Promise<Tool> {
    const path = `${taskPath(taskId)}/tools/${encodeURIComponent(toolId)}`;
    return { ...(await this.#rest.call(serverId, path, ToolBody)), type: 'tool' };
  }

  options(serverId: string, agent: string, folder?: string): Promise<AgentOptions> {
    return this.#rest.call(
      serverId,
      withQuery(`${agentPath(agent)}/options`, { folder }),
      AgentOptions,
    );
  }

  /** Fetches a file into the host's store, under the server's id for it. */
  download(serverId: string, id: string): Promise<void> {
    return this.#rest.download(serverId, `attachments/${encodeURIComponent(id)}`, id);
  }
}
