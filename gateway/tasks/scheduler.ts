import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { NamedAgent } from '../agents/agent-registry.ts';
import { missingFolderMessage, realFolder } from '../agents/folders.ts';
import type { Tracking } from '../changes/tracker.ts';
import { undoNote } from '../changes/undo/note.ts';
import { messageOf } from '../errors.ts';
import type { Conversation } from '../store/conversations.ts';
import { errorEnding, type Ending, type Task } from '../store/tasks.ts';
import { agentTaskOf } from './agent-task.ts';
import { ConversationHandle } from './conversation-handle.ts';
import type { Core } from './core.ts';
import type { Write } from './event-log.ts';
import { skipOf } from './follow-ups.ts';
import { INTERRUPTED } from './recovery.ts';
import { Run } from './run.ts';
import type { WorktreeService } from './worktree-service.ts';

const RETRY_MS = 1000;

/** A queued task that nothing keeps from running. */
interface Runnable {
  readonly task: Task;
  readonly named: NamedAgent;
}

/** Runs each conversation's tasks one at a time, in order, and each of them at most once. */
export class Scheduler {
  readonly #core: Core;
  readonly #worktrees: WorktreeService;
  #startsTasks = true;

  constructor(core: Core, worktrees: WorktreeService) {
    this.#core = core;
    this.#worktrees = worktrees;
    core.runs.on('ready', (conversationId) => this.startNext(conversationId));
  }

  /** Starts the tasks that the previous process left queued. */
  startQueued(): void {
    for (const { conversationId } of this.#core.store.tasks.unfinished()) {
      if (conversationId) this.startNext(conversationId);
    }
  }

  /** A task's run, from when it is prepared until its agent has let go of it. */
  runOf(task: Task): Run | undefined {
    return this.#core.runs.of(task);
  }

  /** Starts a conversation's next task, unless something holds the conversation. */
  startNext(conversationId: number): void {
    const { store, eventLog, runs, logger } = this.#core;
    if (!this.#startsTasks || runs.isHeld(conversationId)) return;
    try {
      const conversation = store.conversations.byId(conversationId);
      const next = conversation && eventLog.commit((write) => this.#nextIn(conversation, write));
      if (conversation && next) void this.#execute(conversation, next);
    } catch (error) {
      logger.error({ err: error }, 'Cannot start a task; trying again');
      setTimeout(() => this.startNext(conversationId), RETRY_MS).unref();
    }
  }

  /** Tells `listener` whether any task is running: now, and whenever that changes. */
  onBusyChange(listener: (busy: boolean) => void): void {
    listener(this.#core.runs.busy);
    this.#core.runs.on('busy', listener);
  }

  /** Leaves queued tasks for the next start, and resolves once no task is running. */
  async drain(): Promise<void> {
    this.#startsTasks = false;
    while (this.#core.runs.busy) await once(this.#core.runs, 'busy');
  }

  /** Ends the running tasks as interrupted. Those that have not started wait for the next start. */
  close(): void {
    this.#startsTasks = false;
    for (const run of this.#core.runs.all()) {
      if (run.running) run.fail('interrupted', INTERRUPTED);
      else run.end();
    }
  }

  /** Finds the first queued task that can run, and ends those before it that cannot. */
  #nextIn(conversation: Conversation, write: Write): Runnable | undefined {
    const { store, registry } = this.#core;
    for (const task of store.tasks.queueOf(conversation.id)) {
      if (task.status !== 'queued') continue;
      const named = registry.all.find(({ id }) => id === task.agent);
      const refusal = skipOf(task, store.tasks) ?? this.#obstacleOf(task, conversation, named);
      if (refusal) write(task, refusal);
      else if (named) return { task, named };
    }
    return undefined;
  }

  #obstacleOf(task: Task, conversation: Conversation, named?: NamedAgent): Ending | undefined {
    const failure = (cause: string): Ending => errorEnding(task, 'agent_failed', cause);
    if (!named) return failure(`The server no longer has an agent named ${task.agent}`);
    const { folder } = new ConversationHandle(this.#core, conversation, named);
    if (!realFolder(folder)) return failure(missingFolderMessage(folder));
    const settings = this.#core.store.tasks.settingsOf(task);
    const ignored = !named.agent.prepare && Object.keys(settings).length > 0;
    return ignored ? failure(`${named.name} has no settings to choose`) : undefined;
  }

  async #execute(conversation: Conversation, { task, named }: Runnable): Promise<void> {
    const { agent } = named;
    const logger = this.#core.logger.child({ trace_id: task.traceId, task_id: task.id });
    const run = new Run(task, agent, this.#core.eventLog);
    using _held = this.#core.runs.hold(conversation.id, run);
    let tracking: Tracking | undefined;
    try {
      const handleOf = (): ConversationHandle =>
        new ConversationHandle(this.#core, conversation, named);
      if (this.#worktrees.isWanted(conversation)) {
        await this.#worktrees.make(conversation, handleOf().folder);
        if (run.signal.aborted) return;
      }
      const handle = handleOf();
      tracking = this.#core.changes.track(run, handle.folder);
      const agentTask = agentTaskOf(this.#core, run, conversation, handle);
      if (agent.prepare) await agent.prepare(agentTask);
      if (agent.editsFiles) await tracking.ready();
      while (!run.signal.aborted && !this.#tryToStart(run, agentTask.text, handle, tracking)) {
        await sleep(RETRY_MS, undefined, { signal: run.signal });
      }
      if (!run.running) return await tracking.finish();
      logger.info('Task started');
      const result = await agent.run(agentTask);
      run.markFinishing(result, 0);
      await tracking.finish();
      run.complete(result);
    } catch (error) {
      if (!run.signal.aborted) logger.warn({ cause: messageOf(error) }, 'The agent failed');
      await tracking?.finish();
      run.fail('agent_failed', messageOf(error));
    }
    logger.info('Task ended');
  }

  /** Marks a task as running before its agent gets it, so that a crash cannot repeat it. */
  #tryToStart(run: Run, text: string, handle: ConversationHandle, tracking: Tracking): boolean {
    const { store, eventLog, reports, logger } = this.#core;
    try {
      run.addendum = eventLog.commit((write) => {
        handle.keepSettings(store.tasks.settingsOf(run.task));
        tracking.start();
        write(run.task, { type: 'typing' });
        // After a slash command, a note would be read as its argument.
        return text.startsWith('/') ? '' : undoNote(store.undos.takeUntold(handle.id));
      });
    } catch (error) {
      logger.error({ err: error }, 'Cannot start a task; trying again');
      return false;
    }
    run.markStarted();
    reports.deliver(handle.id, run, handle.settings());
    return true;
  }
}
