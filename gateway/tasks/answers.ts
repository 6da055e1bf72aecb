import type { AskDone, FormField, FormValues } from '../../src/protocol/task-events.ts';
import type { Answer, Question } from '../agents/agent.ts';
import { HttpError } from '../errors.ts';

/** Refuses an answer that its question does not offer, and returns it as `ask_done` repeats it. */
export function checkAnswer(
  { options, free_text, fields }: Question,
  answer: Answer | undefined,
): Pick<AskDone, 'option_id' | 'text' | 'values'> {
  if (answer && 'optionId' in answer && options.some(({ id }) => id === answer.optionId)) {
    return { option_id: answer.optionId };
  }
  if (answer && 'text' in answer && free_text) return { text: answer.text };
  if (answer && 'values' in answer && fields) {
    checkValues(fields, answer.values);
    return { values: answer.values };
  }
  throw badAnswer('The ask does not offer that answer');
}

function checkValues(fields: readonly FormField[], values: FormValues): void {
  const given = new Map(Object.entries(values));
  for (const field of fields) {
    const value = given.get(field.id);
    given.delete(field.id);
    if (value !== undefined && !fits(field, value)) {
      throw badAnswer(`“${field.label}” does not take that answer`);
    }
    if (field.required && isEmpty(value)) throw badAnswer(`“${field.label}” needs an answer`);
  }
  if (given.size > 0) throw badAnswer('The answer names a field that the form does not have');
}

function fits({ type, options = [] }: FormField, value: FormValues[string]): boolean {
  const isOffered = (choice: unknown): boolean => options.some(({ id }) => id === choice);
  switch (type) {
    case 'choice':
      return isOffered(value);
    case 'choices':
      return Array.isArray(value) && new Set(value).size === value.length && value.every(isOffered);
    case 'text':
      return typeof value === 'string';
    default:
      return typeof value === type;
  }
}

function isEmpty(value: FormValues[string] | undefined): boolean {
  return value === undefined || value === '' || (Array.isArray(value) && value.length === 0);
}

function badAnswer(cause: string): HttpError {
  return new HttpError(400, 'bad_answer', cause);
}
