import { randomBytes, randomUUID } from 'node:crypto';
import type { Agent, OpenTurn, Responder } from '../agents/agent.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import type { Conversation } from '../store/conversations.ts';
import type { NewTask, Task } from '../store/tasks.ts';
import { forAgent, type Core } from './core.ts';
import type { Write } from './event-log.ts';
import { Run } from './run.ts';

/** The ways in which an agent responds within a run. */
export function responderOf(
  core: Core,
  run: Run,
  conversation: Conversation,
  folder: string,
): Responder {
  const keptIds = new Set<string>();
  return {
    signal: run.signal,
    emit: (event) => run.emit(event),
    ask: (question, withdrawn) => run.ask(question, withdrawn),
    keepMessageId(id) {
      if (keptIds.has(id)) return;
      keptIds.add(id);
      forAgent(core, conversation.id, () => core.store.messageIds.add(run.task, [id]));
    },
    beginSubagent: (title, text) =>
      forAgent(core, conversation.id, () => {
        if (isTooDeep(core, conversation)) return undefined;
        const child = core.eventLog.commit((write) => {
          const made = createSubagent(core, write, run, conversation, { title, text });
          write(made.task, { type: 'typing' });
          return made;
        });
        return openTurn(core, child.task, run.agent, child.conversation, folder);
      }),
  };
}

/** Starts a sub-agent as a queued task, which the scheduler then runs. */
export function spawn(
  core: Core,
  run: Run,
  parent: Conversation,
  title: string,
  text: string,
): void {
  if (run.signal.aborted) return;
  if (isTooDeep(core, parent)) {
    throw new Error(`Sub-agents may be nested at most ${GATEWAY_LIMITS.nesting} deep`);
  }
  const { conversation } = core.eventLog.commit((write) =>
    createSubagent(core, write, run, parent, { title, text }),
  );
  core.runs.emit('ready', conversation.id);
}

/** Gives an agent a task that it began itself, whose `typing` event has been committed. */
export function openTurn(
  core: Core,
  task: Task,
  agent: Agent,
  conversation: Conversation,
  folder: string,
): OpenTurn {
  const run = new Run(task, agent, core.eventLog);
  run.markStarted();
  const held = core.runs.hold(conversation.id, run);
  core.reports.deliver(conversation.id, run, {});
  // The agent is at work already, so the first snapshot cannot be waited for.
  const tracking = core.changes.track(run, folder);
  forAgent(core, conversation.id, () => tracking.start());
  void tracking.ready();
  const close = async (end: () => void): Promise<void> => {
    using _held = held;
    if (agent.editsFiles || run.madeEdits) await tracking.finish();
    end();
  };
  return {
    ...responderOf(core, run, conversation, folder),
    end(result) {
      run.markFinishing(result, 0);
      void close(() => run.complete(result));
    },
    fail: (message) => void close(() => run.fail('agent_failed', message)),
  };
}

/** A task that no device sent. It has no fingerprint that a message could match. */
export function unsentTask({ id, user, agent }: Conversation, text: string): NewTask {
  const ids = { requestId: randomUUID(), traceId: randomBytes(8).toString('hex') };
  return { ...ids, user, agent, conversationId: id, fingerprint: '', text, attachments: [] };
}

function isTooDeep({ store }: Core, parent: Conversation): boolean {
  return store.conversations.depth(parent) >= GATEWAY_LIMITS.nesting;
}

function createSubagent(
  { store: { conversations, tasks, worktrees } }: Core,
  write: Write,
  { task: spawner, running }: Run,
  parent: Conversation,
  { title, text }: { title: string; text: string },
): { conversation: Conversation; task: Task } {
  const { user, agent, id: parentId } = parent;
  const folder = worktrees.folderOf(parentId) ?? parent.folder ?? undefined;
  const conversation = conversations.create({ user, agent, parentId, title, folder });
  conversations.change(conversation.id, { settings: conversations.settingsOf(parentId) });
  const inherited = { agent: spawner.agent, traceId: spawner.traceId, spawnedBy: spawner.seq };
  const task = tasks.create({ ...unsentTask(conversation, text), ...inherited });
  write(task, { type: 'ack', task_id: task.id });
  // Nothing follows a task's last event. Devices then learn of the child from the list.
  if (running) {
    write(spawner, {
      type: 'subagent',
      title,
      task: text,
      session_id: conversation.id,
      conversation_id: conversation.key,
      task_id: task.id,
      request_id: task.requestId,
      order: task.position,
    });
  }
  return { conversation, task };
}
