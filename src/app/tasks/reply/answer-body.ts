import { fieldsOf } from '../../../protocol/sse';
import type { AnswerBody } from '../../../protocol/task-api';
import type { AskDone } from '../../../protocol/task-events';
import type { AskPart, Choice } from '../../storage/reply-part';

/** An answer's fields, which `ask_done` repeats under the same names. */
type Given = Pick<AskDone, 'option_id' | 'text' | 'values'>;

/** The body that gives the user's choice to a task. An ask of the task protocol has one question. */
export function encodeAnswer({ id: ask_id }: AskPart, [choice]: readonly Choice[]): AnswerBody {
  if (choice?.values) return { ask_id, values: choice.values };
  const option_id = choice?.optionIds[0];
  return option_id === undefined ? { ask_id, text: choice?.text ?? '' } : { ask_id, option_id };
}

/** What a body chooses, whether the app or a notification made it. */
export function decodeAnswer(body: string): Choice[] {
  return choicesOf(fieldsOf(body) as Given) ?? [{ optionIds: [] }];
}

/** The choice that an answer's fields name, if they name one. */
export function choicesOf({ option_id, text, values }: Given): Choice[] | undefined {
  if (values !== undefined) return [{ optionIds: [], values }];
  if (option_id !== undefined) return [{ optionIds: [option_id] }];
  return text === undefined ? undefined : [{ optionIds: [], text }];
}
