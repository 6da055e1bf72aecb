import { stringsIn } from '../../../protocol/word-search';
import { answerWords } from '../../chat/parts/answer-words';
import { partRowsOf } from '../../chat/parts/layout/reply-rows';
import type { Message } from '../../storage/records';
import type { ReplyPart } from '../../storage/reply-part';

/** A piece of a conversation that a search reads. */
export interface Passage {
  readonly text: string;
  /** The key of its row, if it is in a reply. */
  readonly row?: string;
}

export function passageOfMessage({ text, attachments }: Message): Passage {
  return {
    text: stringsIn(
      text,
      attachments.map(({ name }) => name),
    ),
  };
}

/** What the agent said comes first, since it makes the better excerpt. */
export function passagesOfReply(parts: readonly ReplyPart[]): Passage[] {
  return partRowsOf(parts)
    .toSorted((a, b) => Number(b.part.kind === 'text') - Number(a.part.kind === 'text'))
    .map(({ key, part }) => ({ text: textOf(part), row: key }));
}

function textOf(part: ReplyPart): string {
  switch (part.kind) {
    case 'tool':
      return stringsIn(part.title, part.input, part.output ?? part.outputTail, part.diff);
    case 'plan':
      return stringsIn(part.items.map(({ text }) => text));
    case 'ask':
      return stringsIn(
        part.questions.map((question, at) => {
          const { title, command, detail, markdown } = question;
          return [title, command, detail, markdown, answerWords(question, part.choices?.[at])];
        }),
      );
    case 'changes':
      return '';
    default:
      return part.text;
  }
}
