import type { Step } from '../../src/protocol/conversation-api.ts';
import { titleOf } from '../../src/protocol/title.ts';
import type { Store } from '../store/store.ts';
import { parseEvent, type Task } from '../store/tasks.ts';

/** What each of a user's running tasks is doing, for a device that does not follow them. */
export function stepsOf(store: Store, user: string): Step[] {
  return store.tasks.unfinished().flatMap((task) => {
    const conversation = store.conversations.byId(task.conversationId ?? 0);
    if (task.user !== user || task.status !== 'running' || !conversation) return [];
    return { conversation_id: conversation.key, step: titleOf(stepOf(store, task) ?? '') };
  });
}

/** The tool that is running, or else the plan's current item. */
function stepOf({ events }: Store, task: Task): string | undefined {
  const [tool, plan] = [events.lastTool(task), events.latest(task, 'plan')].map(
    (event) => event && parseEvent(event),
  );
  if (tool?.type === 'tool' && (tool.status ?? 'running') === 'running') return tool.title;
  if (plan?.type !== 'plan') return undefined;
  return plan.items.find(({ status }) => status === 'in_progress')?.text;
}
