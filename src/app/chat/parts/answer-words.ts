import type { AskOption } from '../../../protocol/task-events';
import type { Choice, Question } from '../../storage/reply-part';

/** The agent's own label. Mao sends none, so its verdicts get the app's words. */
export function optionLabel({ label, kind }: AskOption): string {
  const words = {
    allow: $localize`Allow`,
    allow_always: $localize`Always allow`,
    deny: $localize`Deny`,
  };
  return label || (kind ? words[kind] : '');
}

/** The options that were chosen and the text that was typed. Empty when there is no answer. */
export function answerWords(question?: Question, choice?: Choice): string {
  const chosen = question?.options.filter(({ id }) => choice?.optionIds.includes(id)) ?? [];
  return [...chosen.map(optionLabel), choice?.text].filter(Boolean).join(', ');
}
