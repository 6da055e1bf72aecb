import type { Ask, AskDone } from '../../../protocol/task-events';
import type { AskPart, Choice, ReplyPart } from '../../storage/reply-part';
import type { Answer, JournalRecord } from '../../stream-host/journal-entry';

/** How an ask ended on the server. */
export interface AskClosing {
  readonly askId: string;
  /** The answer that won, if the server said which. */
  readonly choices?: readonly Choice[];
  /** No answer reached the agent. */
  readonly withdrawn?: boolean;
}

export function askPartOf(ask: Ask): AskPart {
  const { ask_id: id, title, command, hunks, options, truncated } = ask;
  const question = {
    title,
    // Beside a command or a change, `detail` only repeats them for older apps.
    detail: command || hunks?.length ? ask.input : ask.detail,
    command,
    hunks,
    truncated,
    options,
    multiple: false,
    freeText: ask.free_text ?? options.length === 0,
  };
  return { kind: 'ask', id, form: 'task', questions: [question], status: 'open' };
}

export function closingOf({ ask_id: askId, option_id, text, withdrawn }: AskDone): AskClosing {
  if (option_id !== undefined) return { askId, choices: [{ optionIds: [option_id] }] };
  return text === undefined ? { askId, withdrawn } : { askId, choices: [{ optionIds: [], text }] };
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
    JSON.stringify(choices.map(({ optionIds, text }) => [optionIds, text ?? '']));
  return keyOf(a) === keyOf(b);
}

export function askOf(parts: readonly ReplyPart[], askId: string): AskPart | undefined {
  return parts.find((part): part is AskPart => part.kind === 'ask' && part.id === askId);
}

export function isAsking(parts: readonly ReplyPart[]): boolean {
  return parts.some((part) => part.kind === 'ask' && part.status === 'open');
}
