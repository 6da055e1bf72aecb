import type { AskOption } from '../../../protocol/task-events';
import type { Choice, Question } from '../../storage/reply-part';

/** Returns the agent's label for an option. Mao sends none, so the app has its own as a fallback. */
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
