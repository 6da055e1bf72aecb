import { messageOf } from '../errors.ts';
import type { Task } from '../store/tasks.ts';
import { turnOf } from './agent-task.ts';
import { ConversationHandle } from './conversation-handle.ts';
import type { Core } from './core.ts';
import { Run } from './run.ts';

const UNKNOWN = 'The agent did not confirm this message. It may have it, so it was not sent again';

/**
 * Hands a queued task's message to its conversation's running turn. If that cannot take it, the task
 * stays queued and runs as an ordinary one.
 */
export async function steer(core: Core, task: Task): Promise<void> {
  const { store, eventLog, registry, runs } = core;
  const conversation = store.conversations.byId(task.conversationId ?? 0);
  const turn = conversation && runs.turnIn(conversation.id);
  const named = registry.all.find(({ id }) => id === task.agent);
  if (!conversation || !named || !turn?.running || turn.task.agent !== task.agent) return;
  const { agent } = turn;
  if (!agent.steers || !agent.steer) return;

  const handle = new ConversationHandle(core, conversation, { ...named, agent });
  const run = new Run(task, agent, eventLog);
  using _held = runs.hold(conversation.id, run);
  const inForce = handle.settings();
  const settings = store.tasks.settingsOf(task);
  if (Object.entries(settings).some(([id, value]) => inForce[id] !== value)) {
    if (!agent.configure) return;
    try {
      await agent.configure(handle, settings);
    } catch (error) {
      return run.fail('agent_failed', messageOf(error));
    }
    if (run.signal.aborted || !turn.running) return;
  }

  // It is stored as started before the agent hears of it, so a crash cannot send it twice.
  const message = turnOf(store, task);
  eventLog.commit((write) => {
    handle.keepSettings(settings);
    write(task, { type: 'typing' });
  });
  run.markStarted();
  const outcome = await agent.steer(handle, message, run.signal).catch(() => 'unknown');
  if (outcome === 'injected') {
    turn.emit({ type: 'steer', request_id: task.requestId, text: message.text });
    run.end({ type: 'end', text: '', steered_into: turn.task.id });
  } else if (outcome === 'idle' && !run.signal.aborted) {
    requeue(core, run);
  } else {
    run.fail('agent_failed', UNKNOWN);
  }
}

function requeue({ store, eventLog }: Core, run: Run): void {
  try {
    eventLog.commit(() => store.tasks.requeue(run.task));
    run.end();
  } catch (error) {
    run.fail('agent_failed', `The server could not queue this message: ${messageOf(error)}`);
  }
}
