import { randomUUID } from 'node:crypto';
import type { FastifyBaseLogger } from 'fastify';
import type { AgentRegistry } from '../agents/agent-registry.ts';
import type { AgentTask, Turn } from '../agents/agent.ts';
import { missingFolderMessage, realFolder } from '../agents/folders.ts';
import { messageOf } from '../errors.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import type { Conversation } from '../store/conversations.ts';
import type { Store } from '../store/store.ts';
import { errorEnding, type Ending, type Task } from '../store/tasks.ts';
import type { EventLog } from './event-log.ts';
import { skipOf } from './follow-ups.ts';
import { INTERRUPTED } from './recovery.ts';
import { Run } from './run.ts';

const RETRY_MS = 1000;

/** Runs each conversation's tasks one at a time, in order, and each of them at most once. */
export class Scheduler {
  readonly #store: Store;
  readonly #eventLog: EventLog;
  readonly #registry: AgentRegistry;
  readonly #logger: FastifyBaseLogger;
  /** Each conversation's current run. A stopped run stays until its agent's `run` has settled. */
  readonly #runs = new Map<number, Run>();
  #closed = false;

  constructor(
    store: Store,
    eventLog: EventLog,
    registry: AgentRegistry,
    logger: FastifyBaseLogger,
  ) {
    this.#store = store;
    this.#eventLog = eventLog;
    this.#registry = registry;
    this.#logger = logger;
  }

  /** Starts the tasks that the previous process left queued. */
  startQueued(): void {
    for (const { conversationId } of this.#store.tasks.unfinished()) {
      if (conversationId) this.startNext(conversationId);
    }
  }

  /** A task's run, from when it starts until its agent's `run` has settled. */
  runOf(task: Task): Run | undefined {
    const run = this.#runs.get(task.conversationId ?? NaN);
    return run?.task.seq === task.seq ? run : undefined;
  }

  /** Starts a conversation's next task, unless one is running. */
  startNext(conversationId: number): void {
    if (this.#closed || this.#runs.has(conversationId)) return;
    try {
      const task = this.#store.tasks.queueOf(conversationId).find((t) => t.status === 'queued');
      const conversation = this.#store.conversations.byId(conversationId);
      if (!task || !conversation) return;
      const folder = this.#folderOf(task, conversation);
      const missing = folder !== undefined && !realFolder(folder);
      // Storing `typing` marks the task as running before the agent gets it, so a crash cannot repeat it.
      const started = this.#eventLog.commit((write) => {
        const refusal =
          skipOf(task, this.#store.tasks) ??
          (missing ? errorEnding(task, 'agent_failed', missingFolderMessage(folder)) : undefined);
        write(task, refusal ?? { type: 'typing' });
        return !refusal;
      });
      if (!started) return this.startNext(conversationId);
      const run = new Run(task, this.#eventLog);
      this.#runs.set(conversationId, run);
      void this.#execute(run, conversation);
    } catch (error) {
      this.#logger.error({ err: error }, 'Cannot start a task; trying again');
      setTimeout(() => this.startNext(conversationId), RETRY_MS).unref();
    }
  }

  /** Ends the running tasks as interrupted. Queued ones wait for the next start. */
  close(): void {
    this.#closed = true;
    for (const run of this.#runs.values()) run.fail('interrupted', INTERRUPTED);
  }

  /** The conversation's folder, or else the agent's. Undefined if that agent has been removed. */
  #folderOf({ agent }: Task, conversation: Conversation): string | undefined {
    const chosen = agent === conversation.agent ? conversation.folder : null;
    return chosen ?? this.#registry.all.find(({ id }) => id === agent)?.folder;
  }

  async #execute(run: Run, conversation: Conversation): Promise<void> {
    const logger = this.#logger.child({ trace_id: run.task.traceId, task_id: run.task.id });
    logger.info('Task started');
    try {
      const { agent, folder } = this.#registry.get(run.task.agent ?? undefined);
      const result = await agent.run(this.#agentTaskOf(run, conversation, folder));
      run.complete(result);
    } catch (error) {
      if (!run.signal.aborted) logger.warn({ cause: messageOf(error) }, 'The agent failed');
      run.fail('agent_failed', messageOf(error));
    }
    logger.info('Task ended');
    this.#runs.delete(conversation.id);
    this.startNext(conversation.id);
  }

  #agentTaskOf(run: Run, conversation: Conversation, defaultFolder: string): AgentTask {
    const { db, tasks, conversations, agentSessions } = this.#store;
    const { user, agentSession } = conversation;
    const agent = run.task.agent ?? conversation.agent;
    // An agent's own session means nothing to another agent.
    const own = agent === conversation.agent;
    const continues = own && agentSession && agentSessions.belongsTo(user, agent, agentSession);
    return {
      ...this.#turnOf(run.task),
      history: () =>
        tasks
          .above(conversation.id, run.task.position)
          .map((task) => this.#turnOf(task))
          .filter(({ reply }) => reply !== undefined)
          .reverse(),
      folder: this.#folderOf(run.task, conversation) ?? defaultFolder,
      agentSession: continues ? agentSession : undefined,
      keepAgentSession: (id) =>
        db.transaction(() => {
          agentSessions.assign(user, agent, id);
          if (own) conversations.setAgentSession(conversation.id, id);
        }),
      signal: run.signal,
      emit: (event) => run.emit(event),
      markFinishing: (result) => run.markFinishing(result),
      ask: (question) => run.ask(question),
      spawn: (title, text) => this.#spawn(run, conversation, title, text),
    };
  }

  #turnOf(task: Task): Turn {
    const { text, attachments, ending } = this.#store.tasks.content(task);
    const files = attachments.flatMap((id) => this.#store.attachments.get(task.user, id) ?? []);
    const unfinished = ending && unfinishedOf(ending);
    return { text, files, reply: ending?.text, ...(unfinished && { unfinished }) };
  }

  #spawn({ task, signal }: Run, parent: Conversation, title: string, text: string): void {
    if (signal.aborted) return;
    const { conversations, tasks } = this.#store;
    if (conversations.depth(parent) >= GATEWAY_LIMITS.nesting) {
      throw new Error(`Sub-agents may be nested at most ${GATEWAY_LIMITS.nesting} deep`);
    }
    const childId = this.#eventLog.commit((write) => {
      const { user, agent, id: parentId } = parent;
      const { id, key } = conversations.create({ user, agent, parentId, title });
      const child = tasks.create({
        ...{ user, agent: task.agent, traceId: task.traceId, spawnedBy: task.seq },
        ...{ requestId: randomUUID(), conversationId: id, fingerprint: '', text, attachments: [] },
      });
      write(task, {
        ...{ type: 'subagent', session_id: id, title, task: text, conversation_id: key },
        ...{ task_id: child.id, request_id: child.requestId, order: child.position },
      });
      write(child, { type: 'ack', task_id: child.id });
      return id;
    });
    this.startNext(childId);
  }
}

function unfinishedOf(ending: Ending): Turn['unfinished'] {
  if (ending.type === 'end') return ending.cut_off ? 'cut_off' : undefined;
  return ending.code === 'cancelled' ? 'stopped' : 'failed';
}
