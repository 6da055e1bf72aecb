import { stripVTControlCharacters } from 'node:util';
import type { TaskPush } from '../../src/protocol/push-api.ts';
import type { Ask } from '../../src/protocol/task-events.ts';
import { titleOf } from '../../src/protocol/title.ts';
import type { DuePush } from '../store/pushes.ts';
import type { Store } from '../store/store.ts';

/** A push service takes 4,096 bytes, of which the encryption needs 103. ntfy takes one less. */
const MESSAGE_BYTES = 3992;
const TEXT_CHARACTERS = 200;

const previewOf = (text = ''): string | undefined =>
  titleOf(stripVTControlCharacters(text), TEXT_CHARACTERS) || undefined;

/** What a push says. Undefined if it is no longer news: it was read, answered or deleted. */
export function messageFor(store: Store, { taskSeq, askId, rev }: DuePush): TaskPush | undefined {
  const task = store.tasks.reread({ seq: taskSeq });
  const conversation = store.conversations.byId(task.conversationId ?? -1);
  if (!conversation) return undefined;
  const { key, title } = conversation;
  const about = { conversation_id: key, task_id: task.id, request_id: task.requestId, title };
  if (askId !== null) {
    const closed = task.endedAt !== null || store.events.ask(task, 'ask_done', askId);
    const ask = closed ? undefined : store.events.ask(task, 'ask', askId);
    return ask && withAsk({ type: 'ask', ...about, text: previewOf(ask.title) }, ask);
  }
  if (store.conversations.readRevOf(conversation.id) >= rev) return undefined;
  const { ending } = store.tasks.content(task);
  return ending?.type === 'error'
    ? { type: 'failed', ...about, text: previewOf(ending.error) }
    : { type: 'completed', ...about, text: previewOf(ending?.text) };
}

function withAsk(message: TaskPush, { type, ...ask }: Ask): TaskPush {
  const whole = { ...message, ask };
  if (Buffer.byteLength(JSON.stringify(whole)) <= MESSAGE_BYTES) return whole;
  const stub = { ask_id: ask.ask_id, title: titleOf(ask.title), options: [], truncated: true };
  return { ...message, ask: stub };
}
