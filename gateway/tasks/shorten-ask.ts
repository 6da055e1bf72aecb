import type { FormField } from '../../src/protocol/task-events.ts';
import type { Question } from '../agents/agent.ts';
import { textOfHunks } from '../changes/hunks.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import { Shortener } from './shortener.ts';

const WARNING =
  'This request is too large to show whole. Part of what it would do is left out below.';
/** Shortening stops here, because options are never cut and may be too large by themselves. */
const MIN_CHARS = 2000;
const MIN_WORDING_CHARS = 200;

/** Shortens a question to the limit, and repeats it in `detail` for clients that show only that. */
export function shortenAsk(question: Question): Question {
  const { askBytes } = GATEWAY_LIMITS;
  // How many bytes a character takes depends on the text, so each try is measured.
  for (let chars = askBytes / 2; ; chars = Math.floor(chars * 0.75)) {
    const cut = shortenTo(question, chars);
    if (chars < MIN_CHARS || Buffer.byteLength(JSON.stringify(cut)) <= askBytes) return cut;
  }
}

function shortenTo(question: Question, chars: number): Question {
  const shortener = new Shortener(chars);
  const command = shortener.text(question.command);
  const hunks = question.hunks && shortener.hunks(question.hunks);
  const input = shortener.text(question.input);
  const markdown = shortener.text(question.markdown);
  const fields = question.fields && shortenFields(question.fields, shortener, chars);
  const parts = new Set([
    ...[command, hunks && textOfHunks(hunks), input, markdown, shortener.text(question.detail)],
    ...(fields ?? []).map(textOfField),
  ]);
  const truncated = shortener.truncated || undefined;
  const detail = [truncated && WARNING, ...parts].filter(Boolean).join('\n\n') || undefined;
  return { ...question, command, hunks, input, markdown, fields, detail, truncated };
}

/** The wording of a form shares `chars`. Its ids stay whole, because the answer names them. */
function shortenFields(fields: FormField[], shortener: Shortener, chars: number): FormField[] {
  const count = fields.reduce((sum, { options = [] }) => sum + 1 + options.length, 0);
  const share = new Shortener(Math.max(Math.floor(chars / count), MIN_WORDING_CHARS));
  const shorten = <T extends Pick<FormField, 'label' | 'description'>>(item: T): T => ({
    ...item,
    label: share.text(item.label),
    description: share.text(item.description),
  });
  const kept = fields.map((field) => ({ ...shorten(field), options: field.options?.map(shorten) }));
  shortener.truncated ||= share.truncated;
  return kept;
}

function textOfField({ label, description, options = [] }: FormField): string {
  const choices = options.map((option) =>
    [`- ${option.label}`, option.description].filter(Boolean).join(': '),
  );
  return [label, description, ...choices].filter(Boolean).join('\n');
}
