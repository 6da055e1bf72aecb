import { inject, Injectable } from '@angular/core';
import { excerptOf, WordFinder, wordsOf } from '../../../protocol/word-search';
import { MessageRepository } from '../../storage/message-repository';
import { replyId, type Message } from '../../storage/records';
import type { ReplyPart } from '../../storage/reply-part';
import { ChatStreamCoordinator } from '../../tasks/engine/chat-stream-coordinator';
import { partsOf } from '../../tasks/reply/reply';
import { withoutMarks } from '../preview';
import type { Hit } from './hit';
import { passageOfMessage, passagesOfReply, type Passage } from './passages';

const BATCH = 100;

/** Searches what this device holds, running replies included. It needs no network. */
@Injectable({ providedIn: 'root' })
export class DeviceSearch {
  readonly #messages = inject(MessageRepository);
  readonly #coordinator = inject(ChatStreamCoordinator);

  /** The newest hits. It stops once it has `wanted`, and then says that there may be more. */
  async find(
    query: string,
    wanted: number,
    signal: AbortSignal,
  ): Promise<{ hits: Hit[]; more: boolean }> {
    const words = wordsOf(query);
    const hits = [...this.#coordinator.now.tasks.values()].flatMap((task) =>
      inReply({ ...task, key: replyId(task.requestId) }, task.draft, words),
    );
    for (let skipped = 0; hits.length < wanted && !signal.aborted; skipped += BATCH) {
      const batch = await this.#messages.candidates(query, skipped, BATCH);
      hits.push(...batch.flatMap((message) => hitsIn(message, words)));
      if (batch.length < BATCH) return { hits, more: false };
    }
    return { hits, more: true };
  }
}

type Place = Pick<Hit, 'conversationId' | 'key' | 'ordinal'>;

/** A user's message keeps its unfinished reply, if it has one. */
function hitsIn(message: Message, words: readonly RegExp[]): Hit[] {
  const { id: key, conversationId, ordinal, role, parts } = message;
  const place = { conversationId, key, ordinal };
  if (role === 'assistant') return inReply(place, partsOf(message), words);
  return [
    ...inReply({ ...place, key: replyId(key) }, parts, words),
    ...hitAmong([passageOfMessage(message)], { ...place, inReply: false }, words),
  ];
}

function inReply(
  { conversationId, key, ordinal }: Place,
  parts: readonly ReplyPart[],
  words: readonly RegExp[],
): Hit[] {
  return hitAmong(passagesOfReply(parts), { conversationId, key, ordinal, inReply: true }, words);
}

function hitAmong(
  passages: Passage[],
  place: Omit<Hit, 'excerpt'>,
  words: readonly RegExp[],
): Hit[] {
  const { match } = new WordFinder<Passage>(words).read(...passages);
  if (!match) return [];
  const plain = withoutMarks(match.text);
  const shown = words.some((word) => word.test(plain)) ? plain : match.text;
  return [{ ...place, row: match.row, excerpt: excerptOf(shown, words) }];
}
