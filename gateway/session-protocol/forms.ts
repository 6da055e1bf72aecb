import type { Ask, FormField, FormValues } from '../../src/protocol/task-events.ts';
import type { Answer } from '../agents/agent.ts';
import { labelsOf } from './labels.ts';

/** What a client answered to one question. */
export interface QuestionAnswer {
  readonly selectedLabels: readonly string[];
  readonly customInput?: string;
}

type Form = Pick<Ask, 'options'> & { readonly fields: readonly FormField[] };

const YES_OR_NO = [
  { id: 'true', label: 'Yes' },
  { id: 'false', label: 'No' },
];

const choicesOf = (field: FormField): NonNullable<FormField['options']> =>
  field.type === 'boolean' ? YES_OR_NO : (field.options ?? []);

/** A form as one question for each field. Each also offers the ask's own options, such as Skip. */
export function questionsOf({ title, fields, options }: Form & Pick<Ask, 'title'>): object[] {
  return fields.map((field, place) => {
    const choices = choicesOf(field);
    return {
      question: field.label,
      header: [place === 0 && title !== field.label && title, field.description]
        .filter(Boolean)
        .join('\n'),
      multiSelect: field.type === 'choices',
      options: labelsOf([...choices, ...options]).map((label, at) => ({
        label,
        description: choices[at]?.description,
      })),
    };
  });
}

/**
 * Reads the answers to those questions. If they do not fill in the form, it is skipped: a released
 * app sends only one answer to an ask, so a refusal would leave the task waiting for ever.
 */
export function answerToForm(form: Form, answers: readonly QuestionAnswer[]): Answer | undefined {
  const values: [string, FormValues[string]][] = [];
  let complete = true;
  for (const [at, field] of form.fields.entries()) {
    const value = valueOf(field, answers[at] ?? { selectedLabels: [] });
    if (value !== undefined) values.push([field.id, value]);
    else if (field.required) complete = false;
  }
  if (complete && values.length > 0) return { values: Object.fromEntries(values) };
  const skip = form.options.find(({ kind }) => kind === 'deny') ?? form.options[0];
  return skip && { optionId: skip.id };
}

function valueOf(
  field: FormField,
  { selectedLabels, customInput = '' }: QuestionAnswer,
): FormValues[string] | undefined {
  const typed = customInput.trim();
  if (field.type === 'text') return typed || undefined;
  if (field.type === 'number') {
    return typed && Number.isFinite(Number(typed)) ? Number(typed) : undefined;
  }
  const choices = choicesOf(field);
  const chosen = labelsOf(choices).flatMap((label, at) =>
    selectedLabels.includes(label) || label.toLowerCase() === typed.toLowerCase()
      ? (choices[at]?.id ?? [])
      : [],
  );
  if (chosen.length === 0) return undefined;
  if (field.type === 'boolean') return chosen[0] === 'true';
  return field.type === 'choices' ? chosen : chosen[0];
}
