import type { Services } from '../services.ts';
import type { Conversation } from '../store/conversations.ts';
import type { Task } from '../store/tasks.ts';
import { closingFrame } from './asks.ts';
import { encode, type Frame } from './frames.ts';
import { promptOf, userMessageId } from './presenter.ts';

/** How many of a session's tasks are searched for the ask of a late answer. */
const RECENT_TASKS = 200;

/** The acknowledgement of a task's message. */
export function savedFrame({ store }: Services, task: Task): Frame {
  const content = promptOf(task, store.tasks.content(task).text);
  const saved = { messageId: userMessageId(task), tempEventId: task.requestId, content };
  return ['user_message_saved', saved];
}

/** The frame that closed one of a session's asks, if it has closed. */
export function closingFrameOf({ store }: Services, { id }: Conversation, askId: string): string[] {
  for (const task of store.tasks.before(id, Number.MAX_SAFE_INTEGER, RECENT_TASKS)) {
    const done = store.events.ask(task, 'ask_done', askId);
    if (!done) continue;
    return [encode(closingFrame(store.events.ask(task, 'ask', askId), done), id, task.requestId)];
  }
  return [];
}
