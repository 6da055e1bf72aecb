import { hash } from 'node:crypto';
import { accepts } from '../../src/protocol/accepts.ts';
import { LIMITS, type MessageBody } from '../../src/protocol/task-api.ts';
import { HttpError } from '../errors.ts';
import type { Conversation } from '../store/conversations.ts';
import { errorEnding, type Ending, type Task } from '../store/tasks.ts';
import type { Core } from './core.ts';
import { stopped, STOPPED } from './run.ts';
import type { Scheduler } from './scheduler.ts';
import { steer } from './steering.ts';

/** Who is asking, and the id under which the request is logged. */
export interface Caller {
  readonly user: string;
  readonly traceId: string;
}

export interface StopOptions {
  /** Stops the task's sub-agents too. */
  readonly descendants?: boolean;
  /** The `after` of a request that has not arrived, which it passes on to its own follow-ups. */
  readonly after?: string;
}

const DELETED = 'This conversation was deleted, so the message was not run';

/** Submits, finds and cancels tasks, for both protocols. */
export class TaskService {
  readonly #core: Core;
  readonly #scheduler: Scheduler;

  constructor(core: Core, scheduler: Scheduler) {
    this.#core = core;
    this.#scheduler = scheduler;
  }

  /** Finds a user's task. Another user's task is refused as if it did not exist. */
  get(user: string, taskId: string): Task {
    const task = this.#core.store.tasks.byId(user, taskId);
    if (!task) throw new HttpError(404, 'unknown_task', 'The server does not know this task');
    return task;
  }

  /** Finds a request's task, or stores and starts a new one, in `session` if that is given. */
  submit(caller: Caller, body: MessageBody, session?: Conversation): Task {
    const named = body.task_id === undefined ? undefined : this.get(caller.user, body.task_id);
    const known = this.#core.store.tasks.byRequest(caller.user, body.request_id);
    // A request with no fingerprint was cancelled before it arrived, or erased, and must never run.
    if (known?.fingerprint === null) return known;

    const fingerprint = fingerprintOf(body, session);
    if ((named && named.id !== known?.id) || (known && known.fingerprint !== fingerprint)) {
      throw new HttpError(409, 'request_conflict', 'This request id belongs to another message');
    }
    return known ?? this.#create(caller, body, fingerprint, session);
  }

  /**
   * Ends a task, unless it has ended, and with `descendants` its sub-agents too. The agents are told
   * even if the disk refuses the record.
   */
  cancel(task: Task, descendants = false): Task {
    const { tasks } = this.#core.store;
    const targets = [task, ...(descendants ? tasks.unfinishedDescendants(task) : [])];
    for (const target of targets) this.#scheduler.runOf(target)?.fail('cancelled', STOPPED);
    this.#core.eventLog.commit((write) => {
      for (const target of targets.filter((each) => !this.#scheduler.runOf(each))) {
        if (tasks.reread(target).endedAt === null) write(target, stopped(target));
      }
    });
    return tasks.reread(task);
  }

  /** Cancels a request. One that has not arrived is remembered, so that it never runs. */
  cancelRequest(caller: Caller, requestId: string, { descendants, after }: StopOptions = {}): Task {
    const known = this.#core.store.tasks.byRequest(caller.user, requestId);
    return known
      ? this.cancel(known, descendants)
      : this.#refuse(caller, requestId, stopped, after);
  }

  /** Stores a request that must never run, with none of its text. */
  #refuse(
    caller: Caller,
    requestId: string,
    endingOf: (task: Task) => Ending,
    after?: string,
  ): Task {
    const { tasks } = this.#core.store;
    return this.#core.eventLog.commit((write) => {
      const unknown = { conversationId: null, fingerprint: null, agent: null };
      const task = tasks.create({
        ...caller,
        requestId,
        ...unknown,
        after,
        text: '',
        attachments: [],
      });
      write(task, { type: 'ack', task_id: task.id }, endingOf(task));
      return tasks.reread(task);
    });
  }

  #create(caller: Caller, body: MessageBody, fingerprint: string, session?: Conversation): Task {
    const { tasks, conversations, worktrees } = this.#core.store;
    const { user } = caller;
    const { request_id: requestId, conversation_id: key, text, attachments = [] } = body;
    const existing = session ?? (key === undefined ? undefined : conversations.byKey(user, key));
    if (existing?.deleted) {
      return this.#refuse(caller, requestId, (task) =>
        errorEnding(task, 'conversation_deleted', DELETED),
      );
    }
    const { id: agent } = this.#core.registry.get(body.agent ?? existing?.agent);
    this.#checkMessage(user, agent, body);
    if (
      body.worktree &&
      !existing &&
      (body.agent_session || !this.#core.registry.get(agent).agent.editsFiles)
    ) {
      const cause = 'Only a new session of an agent that works on files can have a worktree';
      throw new HttpError(400, 'bad_request', cause);
    }
    const folder = existing ? undefined : this.#core.registry.resolveFolder(agent, body.folder);

    const task = this.#core.eventLog.commit((write) => {
      const conversation =
        existing ??
        conversations.create({ user, agent, key, folder, agentSession: body.agent_session });
      const conversationId = conversation.id;
      if (body.worktree && !existing) worktrees.set(conversation, { state: 'wanted' });
      const firstFile = this.#core.store.attachments.get(user, attachments[0] ?? '');
      conversations.touch(conversationId, text.trim() || firstFile?.name);
      const asked = { requestId, text, attachments, after: body.after, settings: body.settings };
      const created = tasks.create({ ...caller, ...asked, agent, fingerprint, conversationId });
      write(created, { type: 'ack', task_id: created.id });
      return created;
    });
    if (body.steer) {
      steer(this.#core, task).catch((error: unknown) =>
        this.#core.logger.error({ err: error }, 'Cannot steer, so the message waits its turn'),
      );
    }
    if (task.conversationId) this.#scheduler.startNext(task.conversationId);
    return task;
  }

  #checkMessage(user: string, agentId: string, { text, attachments = [] }: MessageBody): void {
    if (Buffer.byteLength(text) > LIMITS.textBytes) {
      throw new HttpError(413, 'too_large', 'The message is longer than 1 MB');
    }
    if (!text.trim() && attachments.length === 0) {
      throw new HttpError(400, 'bad_request', 'The message is empty');
    }
    const { name, agent } = this.#core.registry.get(agentId);
    for (const id of attachments) {
      const file = this.#core.store.attachments.get(user, id);
      if (!file)
        throw new HttpError(400, 'unknown_attachment', `Attachment ${id} was not uploaded`);
      const refusal = accepts(agent.accepts, file.type)
        ? agent.refusalOf?.(file)
        : `${name} cannot take ${file.name}`;
      if (refusal) throw new HttpError(415, 'unsupported_attachment', refusal);
    }
    if (this.#core.store.tasks.countUnfinished(user) >= LIMITS.unfinishedTasksPerUser) {
      const limit = LIMITS.unfinishedTasksPerUser;
      throw new HttpError(429, 'too_many_tasks', `You already have ${limit} unfinished tasks`);
    }
  }
}

/** Settings join the hash only when there are some, so that older tasks still match their repeats. */
function fingerprintOf(body: MessageBody, session?: Conversation): string {
  const settings = Object.entries(body.settings ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  const conversation = session?.id ?? body.conversation_id;
  const asked = [body.text, conversation, body.agent, body.attachments ?? [], ...settings];
  return hash('sha256', JSON.stringify(asked));
}
