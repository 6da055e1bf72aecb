import { hash } from 'node:crypto';
import { accepts } from '../../src/protocol/accepts.ts';
import { LIMITS, type MessageBody } from '../../src/protocol/task-api.ts';
import type { AgentRegistry } from '../agents/agent-registry.ts';
import { HttpError } from '../errors.ts';
import type { Conversation } from '../store/conversations.ts';
import type { Store } from '../store/store.ts';
import { errorEnding, type Ending, type Task } from '../store/tasks.ts';
import type { EventLog } from './event-log.ts';
import type { Scheduler } from './scheduler.ts';

/** Who is asking, and the id under which the request is logged. */
export interface Caller {
  readonly user: string;
  readonly traceId: string;
}

const STOPPED = 'The task was stopped';

const cancelled = (task: Task): Ending => errorEnding(task, 'cancelled', STOPPED);

/** Submits, finds and cancels tasks, for both protocols. */
export class TaskService {
  readonly #store: Store;
  readonly #eventLog: EventLog;
  readonly #scheduler: Scheduler;
  readonly #registry: AgentRegistry;

  constructor(store: Store, eventLog: EventLog, scheduler: Scheduler, registry: AgentRegistry) {
    this.#store = store;
    this.#eventLog = eventLog;
    this.#scheduler = scheduler;
    this.#registry = registry;
  }

  /** Finds a user's task. Another user's task is refused as if it did not exist. */
  get(user: string, taskId: string): Task {
    const task = this.#store.tasks.byId(user, taskId);
    if (!task) throw new HttpError(404, 'unknown_task', 'The server does not know this task');
    return task;
  }

  /** Finds a request's task, or stores and starts a new one, in `session` if that is given. */
  submit(caller: Caller, body: MessageBody, session?: Conversation): Task {
    const named = body.task_id === undefined ? undefined : this.get(caller.user, body.task_id);
    const known = this.#store.tasks.byRequest(caller.user, body.request_id);
    // A request with no fingerprint was cancelled before it arrived, and must never run.
    if (known?.fingerprint === null) return known;

    const asked = [
      body.text,
      session?.id ?? body.conversation_id,
      body.agent,
      body.attachments ?? [],
    ];
    const fingerprint = hash('sha256', JSON.stringify(asked));
    if ((named && named.id !== known?.id) || (known && known.fingerprint !== fingerprint)) {
      throw new HttpError(409, 'request_conflict', 'This request id belongs to another message');
    }
    if (known?.expired) throw new HttpError(410, 'expired', 'The events of this task have expired');
    return known ?? this.#create(caller, body, fingerprint, session);
  }

  /** Ends a task, unless it has ended. The agent is told even if the disk refuses the record. */
  cancel(task: Task): Task {
    const run = this.#scheduler.runOf(task);
    run?.fail('cancelled', STOPPED);
    this.#eventLog.commit((write) => {
      if (!run && this.get(task.user, task.id).endedAt === null) write(task, cancelled(task));
    });
    return this.get(task.user, task.id);
  }

  /** Cancels a request. One that has not arrived is remembered, so that it never runs. */
  cancelRequest(caller: Caller, requestId: string): Task {
    const known = this.#store.tasks.byRequest(caller.user, requestId);
    if (known) return this.cancel(known);
    const { id } = this.#eventLog.commit((write) => {
      const unknown = { conversationId: null, fingerprint: null, agent: null };
      const empty = { text: '', attachments: [] };
      const task = this.#store.tasks.create({ ...caller, requestId, ...unknown, ...empty });
      write(task, { type: 'ack', task_id: task.id }, cancelled(task));
      return task;
    });
    return this.get(caller.user, id);
  }

  #create(caller: Caller, body: MessageBody, fingerprint: string, session?: Conversation): Task {
    const { tasks, conversations } = this.#store;
    const { user } = caller;
    const { text, conversation_id: key, attachments = [] } = body;
    const existing = session ?? (key === undefined ? undefined : conversations.byKey(user, key));
    const { id: agent } = this.#registry.get(body.agent ?? existing?.agent);
    this.#checkMessage(user, agent, body);
    const folder = existing ? undefined : this.#registry.resolveFolder(agent, body.folder);

    const task = this.#eventLog.commit((write) => {
      const { id: conversationId } =
        existing ??
        conversations.create({ user, agent, key, folder, agentSession: body.agent_session });
      conversations.touch(conversationId, text);
      const asked = { requestId: body.request_id, text, attachments, agent, fingerprint };
      const created = tasks.create({ ...caller, ...asked, conversationId });
      write(created, { type: 'ack', task_id: created.id });
      return created;
    });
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
    const { name, agent } = this.#registry.get(agentId);
    for (const id of attachments) {
      const file = this.#store.attachments.get(user, id);
      if (!file)
        throw new HttpError(400, 'unknown_attachment', `Attachment ${id} was not uploaded`);
      const refusal = accepts(agent.accepts, file.type)
        ? agent.refusalOf?.(file)
        : `${name} cannot take ${file.name}`;
      if (refusal) throw new HttpError(415, 'unsupported_attachment', refusal);
    }
    if (this.#store.tasks.countUnfinished(user) >= LIMITS.unfinishedTasksPerUser) {
      const limit = LIMITS.unfinishedTasksPerUser;
      throw new HttpError(429, 'too_many_tasks', `You already have ${limit} unfinished tasks`);
    }
  }
}
