import type { Phase } from '../../src/protocol/session-api.ts';
import type { PlanItem } from '../../src/protocol/task-events.ts';
import type { Services } from '../services.ts';
import type { Conversation } from '../store/conversations.ts';
import { parseEvent, type GatewayEvent, type Task } from '../store/tasks.ts';

type Role = 'USER' | 'ASSISTANT';

export const PHASES = {
  queued: 'RUNNING',
  running: 'RUNNING',
  completed: 'COMPLETED',
  failed: 'FAILED',
  cancelled: 'CANCELLED',
} as const satisfies Record<Task['status'], Phase>;

/** Task n's message has the id 2n and its reply 2n + 1, so the ids sort in conversation order. */
export const userMessageId = ({ seq }: Task): number => seq * 2;

/** A plan's items, which the protocol calls todos. */
export const todosOf = (items: readonly PlanItem[]): object[] =>
  items.map(({ text, status }, at) => ({ id: at + 1, content: text, status }));

/** The protocol writes times in Shanghai's zone, without naming it. */
const timeOf = (ms: number): string => new Date(ms + 8 * 3_600_000).toISOString().slice(0, 19);

/** Presents conversations and tasks as the session protocol's REST objects. */
export class Presenter {
  readonly #services: Services;

  constructor(services: Services) {
    this.#services = services;
  }

  phase(task: Task | undefined): Phase {
    if (!task) return 'IDLE';
    return this.#services.scheduler.runOf(task)?.waiting ? 'WAITING_APPROVAL' : PHASES[task.status];
  }

  session(conversation: Conversation): object {
    const { tasks } = this.#services.store;
    const task = tasks.current(conversation.id);
    const phase = this.phase(task);
    const ending = task?.status === 'failed' ? tasks.content(task).ending : undefined;
    return {
      id: conversation.id,
      conversationId: conversation.key ?? undefined,
      agentId: conversation.agent,
      title: conversation.title,
      status: 'ACTIVE',
      phase,
      running: task?.endedAt === null,
      treeRunning: this.#treeRunning(conversation),
      workspace: conversation.folder ?? undefined,
      pendingApprovalCount: phase === 'WAITING_APPROVAL' ? 1 : 0,
      pendingQuestionCount: 0,
      runtimeStatus: ending?.type === 'error' ? { executionError: ending.error } : undefined,
      createdAt: timeOf(conversation.createdAt),
      updatedAt: timeOf(conversation.updatedAt),
    };
  }

  /** A page of history, oldest first. A round is one task; those that wait are in `queue`. */
  messages(
    { id }: Conversation,
    rounds: number,
    beforeMessageId = Number.MAX_SAFE_INTEGER,
  ): object {
    const { tasks } = this.#services.store;
    const waiting = new Set(this.#waitingIn(id).map(({ seq }) => seq));
    const found = tasks
      .before(id, beforeMessageId / 2, rounds + 1 + waiting.size)
      .filter(({ seq }) => !waiting.has(seq));
    const page = found.slice(0, rounds).reverse();
    const hasMore = found.length > rounds;
    return {
      messages: page.flatMap((task) => this.#round(task)),
      hasMore,
      nextBeforeMessageId: hasMore && page[0] ? userMessageId(page[0]) : undefined,
    };
  }

  queue(sessionId: number): object[] {
    return this.#waitingIn(sessionId).map((task, sortOrder) => ({
      id: task.seq,
      sessionId,
      content: this.#services.store.tasks.content(task).text,
      sortOrder,
      createdAt: timeOf(task.createdAt),
    }));
  }

  /** A task's committed events, with each run of deltas or of thinking joined into one. */
  events(task: Task | undefined): GatewayEvent[] {
    const joined: GatewayEvent[] = [];
    for (const stored of task ? this.#services.store.events.after(task, 0) : []) {
      const event = parseEvent(this.#services.store.events.inFullView(task as Task, stored));
      const last = joined.at(-1);
      if ((event.type === 'delta' || event.type === 'thinking') && last?.type === event.type) {
        last.text += event.text;
      } else {
        joined.push(event);
      }
    }
    return joined;
  }

  #waitingIn(sessionId: number): Task[] {
    return this.#services.store.tasks.queueOf(sessionId).slice(1);
  }

  /** A task as messages: the user's, and the assistant's if the task completed. */
  #round(task: Task): object[] {
    const { tasks, attachments } = this.#services.store;
    const { text, attachments: ids, ending } = tasks.content(task);
    const events = ending ? this.events(task).slice(0, -1) : [];
    const files = ids.flatMap((id) => attachments.get(task.user, id) ?? []);
    const shown = files.map(({ path, ...file }) => file);
    const failure = ending?.type === 'error' && { ...ending, outcome: task.status, events };
    const asked = chatMessage(task, 'USER', text, { attachments: shown, ...failure });
    if (ending?.type !== 'end') return [asked];
    const textOnly = events.every(({ type }) => ['ack', 'typing', 'delta'].includes(type));
    const metadata = { events: textOnly ? undefined : events, cut_off: ending.cut_off };
    return [asked, chatMessage(task, 'ASSISTANT', ending.text ?? '', metadata)];
  }

  #treeRunning({ id }: Conversation): boolean {
    const { tasks, conversations } = this.#services.store;
    return (
      tasks.queueOf(id).length > 0 ||
      conversations.children(id).some((child) => this.#treeRunning(child))
    );
  }
}

function chatMessage(task: Task, role: Role, content: string, metadata: object): object {
  return {
    id: userMessageId(task) + (role === 'USER' ? 0 : 1),
    role,
    content,
    executionId: task.requestId,
    metadata: JSON.stringify(metadata),
    createdAt: timeOf(role === 'USER' ? task.createdAt : (task.endedAt ?? 0)),
  };
}
