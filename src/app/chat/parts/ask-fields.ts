import type { FormField, FormValues } from '../../../protocol/task-events';

/** One question of a form, with the free-text field that the agent pairs with it, if any. */
export interface FormQuestion {
  readonly field: FormField;
  readonly companion?: FormField;
}

/** What a field's control holds. A number stays text until the form is sent. */
export type Entry = string | boolean | readonly string[];

/** What the user has entered so far, by field id. */
export type Entries = ReadonlyMap<string, Entry>;

/** Agents name a choice's free-text field after it, with one of these endings. */
const COMPANION_ENDINGS = ['_custom', '_note'];

/** Groups a form's fields into its questions. */
export function questionsOf(fields: readonly FormField[]): FormQuestion[] {
  return fields.flatMap((field, at, all) => {
    if (accompanies(field, all[at - 1])) return [];
    const next = all[at + 1];
    return accompanies(next, field) ? { field, companion: next } : { field };
  });
}

/** The answers to send. An empty field is left out, and an unticked box means no. */
export function valuesOf(fields: readonly FormField[], entries: Entries): FormValues {
  return Object.fromEntries(
    fields.flatMap((field) => {
      const value = valueOf(field, entries.get(field.id));
      return value === undefined ? [] : [[field.id, value]];
    }),
  );
}

/** Whether the form says anything, and has all that is required. */
export function isComplete(fields: readonly FormField[], values: FormValues): boolean {
  return (
    Object.keys(values).length > 0 &&
    fields.every(({ id, required }) => !required || Object.hasOwn(values, id))
  );
}

function isChoice({ type }: FormField): boolean {
  return type === 'choice' || type === 'choices';
}

function accompanies(field?: FormField, before?: FormField): boolean {
  if (field?.type !== 'text' || field.required || !before || !isChoice(before)) return false;
  return COMPANION_ENDINGS.some((ending) => field.id === before.id + ending);
}

function valueOf({ type }: FormField, entry?: Entry): FormValues[string] | undefined {
  if (type === 'boolean') return entry === true;
  if (typeof entry === 'object') return entry.length ? [...entry] : undefined;
  if (typeof entry !== 'string' || !/\S/.test(entry)) return undefined;
  if (type !== 'number') return entry;
  return Number.isFinite(Number(entry)) ? Number(entry) : undefined;
}
