import type { AskOption, FormField, FormValues } from '../../../protocol/task-events';
import type { Choice, Question } from '../../storage/reply-part';
import { questionsOf } from './ask-fields';

/** One question of a form, and what was answered. */
export interface FilledLine {
  readonly label: string;
  readonly words: string;
}

/** Returns the agent's label for an option. Mao sends none, so the app has its own as a fallback. */
export function optionLabel({ label, kind }: AskOption): string {
  const words = {
    allow: $localize`Allow`,
    allow_always: $localize`Always allow`,
    deny: $localize`Deny`,
  };
  return label || (kind ? words[kind] : '');
}

/**
 * The options that were chosen and the text that was typed, or a form's answers as a list that
 * starts on a new line. Empty when there is no answer.
 */
export function answerWords(question?: Question, choice?: Choice): string {
  const chosen = question?.options.filter(({ id }) => choice?.optionIds.includes(id)) ?? [];
  const list = filledLines(question, choice).map(({ label, words }) => `\n- ${label}: ${words}`);
  return [...chosen.map(optionLabel), choice?.text].filter(Boolean).join(', ') + list.join('');
}

/** The questions of a form that were answered, in the agent's words for each choice. */
export function filledLines(question?: Question, choice?: Choice): FilledLine[] {
  const values = new Map(Object.entries(choice?.values ?? {}));
  return questionsOf(question?.fields ?? []).flatMap(({ field, companion }) => {
    const words = [field, companion]
      .flatMap((each) => (each ? valueWords(each, values.get(each.id)) : []))
      .filter(Boolean)
      .join(', ');
    return words ? { label: field.label, words } : [];
  });
}

function valueWords({ options }: FormField, value: FormValues[string] = []): string[] {
  if (typeof value === 'boolean') return [value ? $localize`Yes` : $localize`No`];
  return [value].flat().map((each) => options?.find(({ id }) => id === each)?.label ?? `${each}`);
}
