import type { SearchResults } from '../../src/protocol/conversation-api.ts';
import { Pacer } from '../pacer.ts';
import type { Store } from '../store/store.ts';
import type { Task } from '../store/tasks.ts';

type Hit = SearchResults['hits'][number];

const MAX_HITS = 50;
const BATCH = 200;
/** An excerpt starts this near to its first match, so that a narrow screen still shows the match. */
const CHARS_BEFORE = 20;
const CHARS_AFTER = 120;

/**
 * Finds the newest messages and replies that hold every word of a query, in any case. It reads the
 * tasks themselves, a few at a time: an index of words would miss Chinese, which has no spaces.
 */
export async function search(
  store: Store,
  user: string,
  query: string,
  signal: AbortSignal,
): Promise<SearchResults> {
  const words = [...new Set(query.match(/\S+/g))].map(patternOf);
  const hits: Hit[] = [];
  const pacer = new Pacer();
  let batch = words.length > 0 ? store.tasks.ofUser(user, undefined, BATCH) : [];
  for (; batch.length > 0; batch = store.tasks.ofUser(user, batch.at(-1), BATCH)) {
    for (const task of batch) {
      hits.push(...hitsIn(store, task, words));
      await pacer.pause();
      if (hits.length >= MAX_HITS || signal.aborted) return { hits: hits.slice(0, MAX_HITS) };
    }
  }
  return { hits };
}

function patternOf(word: string): RegExp {
  return new RegExp(word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), 'iu');
}

function hitsIn(store: Store, task: Task, words: readonly RegExp[]): Hit[] {
  const conversation = store.conversations.byId(task.conversationId ?? 0);
  if (!conversation) return [];
  const { text, attachments, ending } = store.tasks.content(task);
  const names = attachments.map((id) => store.attachments.describe(task.user, id)?.name);
  // A title is found at its conversation's first message.
  const inTitle = (): string | undefined => {
    const excerpt = excerptOf(conversation.title, words);
    return excerpt && !store.tasks.above(conversation.id, task.position, 1)[0]
      ? excerpt
      : undefined;
  };
  const excerpts = [
    ['assistant', excerptOf(`${ending?.text ?? ''}\n${store.events.toolTitles(task)}`, words)],
    ['user', excerptOf([text, ...names].join('\n'), words) ?? inTitle()],
  ] as const;
  const place = { task_id: task.id, request_id: task.requestId, order: task.position };
  return excerpts.flatMap(([role, excerpt]) =>
    excerpt ? { conversation_id: conversation.key, ...place, role, excerpt } : [],
  );
}

/** The text around the first word. Undefined unless the text holds every word. */
function excerptOf(text: string, words: readonly RegExp[]): string | undefined {
  const match = words[0]?.exec(text);
  if (!match || !words.every((word) => word.test(text))) return undefined;
  const start = Math.max(match.index - CHARS_BEFORE, 0);
  const end = match.index + match[0].length + CHARS_AFTER;
  // A cut may fall inside a character, whose half is then dropped.
  const piece = text
    .slice(start, end)
    .replace(/\p{Cs}/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return `${start > 0 ? '…' : ''}${piece}${end < text.trimEnd().length ? '…' : ''}`;
}
