import { Pacer } from '../pacer.ts';
import type { Services } from '../services.ts';
import type { Conversation } from '../store/conversations.ts';
import type { Task } from '../store/tasks.ts';
import { fittedParts } from './fitted-parts.ts';
import { Presenter, promptOf, timeOf, userMessageId } from './presenter.ts';
import { sizeOf } from './tools.ts';
import { Transcript, type Part } from './transcript.ts';

/** A page ends with the round that takes it past this. */
const PAGE_CHARS = 256 * 1024;
const STEERED = '(The reply above took this message in.)';

/** A page of history, oldest first. A round is one task, and those that wait are in the queue. */
export async function historyPage(
  services: Services,
  { id }: Conversation,
  roundLimit: number,
  beforeMessageId?: number,
): Promise<object> {
  const waiting = new Set(new Presenter(services).waitingIn(id).map(({ seq }) => seq));
  const found = services.store.tasks
    .before(id, (beforeMessageId ?? Number.MAX_SAFE_INTEGER) / 2, roundLimit + 1 + waiting.size)
    .filter(({ seq }) => !waiting.has(seq));

  const pacer = new Pacer();
  const rounds: object[][] = [];
  let size = 0;
  for (const task of found.slice(0, roundLimit)) {
    const parts = task.endedAt === null ? [] : (await Transcript.read(services, task)).parts;
    // An app overwrites its copy with the newest page, but fetches an earlier one only if it has no
    // copy. So the newest page stops short of a round that retention has thinned.
    const thinned = task.expired && parts.some((part) => part.type === 'tool' && part.more);
    if (thinned && beforeMessageId === undefined && rounds.length > 0) break;
    const round = roundOf(services, task, await fittedParts(services.store.events, task, parts));
    rounds.push(round);
    size += sizeOf(round);
    if (size > PAGE_CHARS) break;
    await pacer.pause();
  }

  const oldest = found[rounds.length - 1];
  const hasMore = found.length > rounds.length;
  return {
    messages: rounds.reverse().flat(),
    hasMore,
    nextBeforeMessageId: hasMore && oldest ? userMessageId(oldest) : undefined,
  };
}

/** A task as messages: the user's, and the assistant's if the task completed. */
function roundOf({ store }: Services, task: Task, events: readonly Part[]): object[] {
  const content = store.tasks.content(task);
  // A task that has ended while the page was read belongs to the next page, with its parts.
  const ending = task.endedAt === null ? undefined : content.ending;
  const attachments = content.attachments.flatMap(
    (id) => store.attachments.describe(task.user, id) ?? [],
  );
  const failure = ending?.type === 'error' && { ...ending, outcome: task.status, events };
  const asked = messageOf(task, 'USER', promptOf(task, content.text), { attachments, ...failure });
  if (ending?.type !== 'end') return [asked];

  const textOnly = events.every(({ type }) => type === 'delta');
  const metadata = { events: textOnly ? undefined : events, cut_off: ending.cut_off };
  const reply = ending.steered_into ? STEERED : (ending.text ?? '');
  return [asked, messageOf(task, 'ASSISTANT', reply, metadata)];
}

function messageOf(
  task: Task,
  role: 'USER' | 'ASSISTANT',
  content: string,
  metadata: object,
): object {
  return {
    id: userMessageId(task) + (role === 'USER' ? 0 : 1),
    role,
    content,
    executionId: task.requestId,
    metadata: JSON.stringify(metadata),
    createdAt: timeOf(role === 'USER' ? task.createdAt : (task.endedAt ?? 0)),
  };
}
