import type { AgentTask, Turn } from '../agents/agent.ts';
import type { Conversation } from '../store/conversations.ts';
import type { Store } from '../store/store.ts';
import type { Ending, Task } from '../store/tasks.ts';
import type { ConversationHandle } from './conversation-handle.ts';
import type { Core } from './core.ts';
import { responderOf, spawn } from './responder.ts';
import type { Run } from './run.ts';

/** A run's task as its agent sees it. */
export function agentTaskOf(
  core: Core,
  run: Run,
  conversation: Conversation,
  handle: ConversationHandle,
): AgentTask {
  const { store } = core;
  const turn = turnOf(store, run.task);
  return {
    ...turn,
    get text() {
      return turn.text + run.addendum;
    },
    ...responderOf(core, run, conversation, handle.folder),
    conversation: handle,
    settings: store.tasks.settingsOf(run.task),
    history: () =>
      store.tasks
        .above(conversation.id, run.task.position)
        .map((task) => turnOf(store, task))
        .filter(({ reply }) => reply !== undefined)
        .reverse(),
    folder: handle.folder,
    agentSession: handle.agentSession(),
    keepAgentSession: (id) => handle.keepAgentSession(id),
    markFinishing: (result) => run.markFinishing(result),
    spawn: (title, text) => spawn(core, run, conversation, title, text),
  };
}

export function turnOf({ tasks, attachments }: Store, task: Task): Turn {
  const { text, attachments: ids, ending } = tasks.content(task);
  const files = ids.flatMap((id) => attachments.get(task.user, id) ?? []);
  const unfinished = ending && unfinishedOf(ending);
  return { text, files, reply: ending?.text, ...(unfinished && { unfinished }) };
}

function unfinishedOf(ending: Ending): Turn['unfinished'] {
  if (ending.type === 'end') return ending.cut_off ? 'cut_off' : undefined;
  return ending.code === 'cancelled' ? 'stopped' : 'failed';
}
