import type { Phase } from '../../src/protocol/session-api.ts';
import type { PlanItem } from '../../src/protocol/task-events.ts';
import type { Services } from '../services.ts';
import type { Conversation } from '../store/conversations.ts';
import type { Task } from '../store/tasks.ts';
import { keepEnds } from '../text/shorten.ts';

/** The whole queue is sent at each change, so a long message in it is shortened. */
const QUEUED_END_CHARS = 1000;

export const PHASES = {
  queued: 'RUNNING',
  running: 'RUNNING',
  completed: 'COMPLETED',
  failed: 'FAILED',
  cancelled: 'CANCELLED',
} as const satisfies Record<Task['status'], Phase>;

/** Task n's message has the id 2n and its reply 2n + 1, so the ids sort in conversation order. */
export const userMessageId = ({ seq }: Task): number => seq * 2;

/** A task's message. The protocol knows no turn without one, so the agent's own gets a label. */
export const promptOf = ({ origin }: Task, text: string): string =>
  origin === 'agent' ? '(The agent went on by itself.)' : text;

/** A plan's items, which the protocol calls todos. */
export const todosOf = (items: readonly PlanItem[]): object[] =>
  items.map(({ text, status }, at) => ({ id: at + 1, content: text, status }));

/** The protocol writes times in Shanghai's zone, without naming it. */
export const timeOf = (ms: number): string =>
  new Date(ms + 8 * 3_600_000).toISOString().slice(0, 19);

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

  sessions(conversations: readonly Conversation[]): object[] {
    const busyTrees = this.#busyTrees();
    return conversations.map((conversation) => this.session(conversation, busyTrees));
  }

  session(conversation: Conversation, busyTrees = this.#busyTrees()): object {
    const { tasks } = this.#services.store;
    const task = tasks.current(conversation.id);
    const phase = this.phase(task);
    const ending = task?.status === 'failed' ? tasks.content(task).ending : undefined;
    return {
      id: conversation.id,
      conversationId: conversation.key,
      agentId: conversation.agent,
      title: conversation.title,
      status: 'ACTIVE',
      phase,
      running: task?.endedAt === null,
      treeRunning: busyTrees.has(conversation.id),
      workspace: conversation.folder ?? undefined,
      pendingApprovalCount: phase === 'WAITING_APPROVAL' ? 1 : 0,
      pendingQuestionCount: 0,
      runtimeStatus: ending?.type === 'error' ? { executionError: ending.error } : undefined,
      createdAt: timeOf(conversation.createdAt),
      updatedAt: timeOf(conversation.updatedAt),
    };
  }

  queue(sessionId: number): object[] {
    return this.waitingIn(sessionId).map((task, sortOrder) => ({
      id: task.seq,
      sessionId,
      content: keepEnds(this.#services.store.tasks.content(task).text, QUEUED_END_CHARS),
      sortOrder,
      createdAt: timeOf(task.createdAt),
    }));
  }

  /** The tasks that wait behind a session's current one. */
  waitingIn(sessionId: number): Task[] {
    return this.#services.store.tasks.queueOf(sessionId).slice(1);
  }

  /** The sessions in which a task runs, and their ancestors. */
  #busyTrees(): Set<number> {
    const { tasks, conversations } = this.#services.store;
    const busy = new Set<number>();
    for (let { conversationId: id } of tasks.unfinished()) {
      for (; id !== null && !busy.has(id); id = conversations.byId(id)?.parentId ?? null) {
        busy.add(id);
      }
    }
    return busy;
  }
}
