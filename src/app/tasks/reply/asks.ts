import type { Ask, AskDone, FormValues } from '../../../protocol/task-events';
import type { AskPart, Choice, ReplyPart } from '../../storage/reply-part';
import type { Answer, JournalRecord } from '../../stream-host/journal-entry';
import { choicesOf } from './answer-body';

/** How an ask ended on the server. */
export interface AskClosing {
  readonly askId: string;
  /** The answer that won, if the server said which. */
  readonly choices?: readonly Choice[];
  /** No answer reached the agent. */
  readonly withdrawn?: boolean;
}

export function askPartOf(ask: Ask): AskPart {
  const { ask_id: id, title, command, hunks, markdown, options, truncated } = ask;
  const fields = ask.fields?.length ? ask.fields : undefined;
  const question = {
    title,
    // Beside a command, a change, a plan or a form, `detail` only repeats them for older apps.
    detail: command || hunks?.length || markdown || fields ? ask.input : ask.detail,
    command,
    hunks,
    markdown,
    fields,
    truncated,
    options,
    multiple: false,
    freeText: !fields && (ask.free_text ?? options.length === 0),
  };
  const about = ask.tool_id === undefined ? {} : { toolId: ask.tool_id };
  return { kind: 'ask', id, form: 'task', ...about, questions: [question], status: 'open' };
}

export function closingOf(done: AskDone): AskClosing {
  const { ask_id: askId, withdrawn } = done;
  const choices = choicesOf(done);
  return choices ? { askId, choices } : { askId, withdrawn };
}

/** The ask after the user has answered it here. If it had closed already, the answer is late. */
function answeredAsk(ask: AskPart, choices: readonly Choice[]): AskPart {
  if (ask.status !== 'closed') return { ...ask, status: 'answered', choices };
  return isSameAnswer(ask.choices, choices) ? ask : { ...ask, lateChoices: choices };
}

/** The ask after the server has closed it. An answer from here that did not win is kept as late. */
export function closedAsk(ask: AskPart, closing: AskClosing): AskPart {
  const choices = closing.withdrawn ? undefined : (closing.choices ?? ask.choices);
  const closed: AskPart = { ...ask, status: 'closed', choices };
  return ask.status === 'answered' && ask.choices ? answeredAsk(closed, ask.choices) : closed;
}

/** The undelivered answers after one was given or delivered. The first answer to an ask wins. */
export function foldAnswers(
  answers: readonly Answer[],
  record: Extract<JournalRecord, { kind: 'answer' | 'answer_done' }>,
): readonly Answer[] {
  if (record.kind === 'answer_done') return answers.filter(({ askId }) => askId !== record.askId);
  const { askId, body } = record;
  return answers.some((answer) => answer.askId === askId) ? answers : [...answers, { askId, body }];
}

/** Shows the undelivered answers on their asks. `decode` reads the body that a protocol sends. */
export function withAnswers(
  parts: readonly ReplyPart[],
  answers: readonly Answer[],
  decode: (body: string, ask: AskPart) => Choice[],
): readonly ReplyPart[] {
  if (answers.length === 0) return parts;
  return parts.map((part) => {
    if (part.kind !== 'ask') return part;
    const answer = answers.find(({ askId }) => askId === part.id);
    return answer ? answeredAsk(part, decode(answer.body, part)) : part;
  });
}

function isSameAnswer(a: readonly Choice[] = [], b: readonly Choice[] = []): boolean {
  const keyOf = (choices: readonly Choice[]): string =>
    JSON.stringify(
      choices.map(({ optionIds, text, values }) => [optionIds, text ?? '', sorted(values)]),
    );
  return keyOf(a) === keyOf(b);
}

/** A server may repeat a form's values in another order. */
function sorted(values: FormValues = {}): unknown[] {
  return Object.entries(values)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([id, value]) => [id, Array.isArray(value) ? value.toSorted() : value]);
}

export function askOf(parts: readonly ReplyPart[], askId: string): AskPart | undefined {
  return parts.find((part): part is AskPart => part.kind === 'ask' && part.id === askId);
}

export function isAsking(parts: readonly ReplyPart[]): boolean {
  return parts.some((part) => part.kind === 'ask' && part.status === 'open');
}
