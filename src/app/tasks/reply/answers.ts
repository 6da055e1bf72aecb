import type { AnswerFrame } from '../../../protocol/session-events';
import { fieldsOf } from '../../../protocol/sse';
import type { AnswerBody } from '../../../protocol/task-api';
import type { AskPart, Choice, ReplyPart } from '../../storage/reply-part';
import type { Answer, JournalRecord } from '../../stream-host/journal-entry';
import { answeredAsk } from './asks';

/** The user's choices as the ask's server wants them. */
export function answerOf(ask: AskPart, choices: readonly Choice[], sessionId = 0): Answer {
  const [{ optionIds: [optionId] = [], text = '' } = {}] = choices;
  const named = ask.hasOptionIds ? optionId : undefined;
  const body = (): AnswerBody | AnswerFrame => {
    switch (ask.form) {
      case 'task':
        return optionId === undefined
          ? { ask_id: ask.id, text }
          : { ask_id: ask.id, option_id: optionId };
      case 'approval': {
        const kind = ask.questions[0]?.options.find(({ id }) => id === optionId)?.kind;
        const verdict = {
          approved: kind !== 'deny',
          alwaysAllow: kind === 'allow_always' || undefined,
          optionId: named,
        };
        return { type: 'tool_approval', sessionId, requestId: ask.id, ...verdict };
      }
      case 'questions': {
        const answers = ask.questions.map(({ title, options }, at) => ({
          question: title,
          selectedLabels: options
            .filter(({ id }) => choices[at]?.optionIds.includes(id))
            .map(({ id, label }) => (ask.hasOptionIds ? label : id)),
          customInput: choices[at]?.text || undefined,
        }));
        return {
          type: 'ask_user_questions_result',
          sessionId,
          data: { requestId: ask.id, answers, optionId: named },
        };
      }
    }
  };
  return { askId: ask.id, body: JSON.stringify(body()) };
}

/** What was chosen in an answer of any form, including one given on a notification. */
function choicesOf({ body }: Answer, { questions }: AskPart): Choice[] {
  const answer = fieldsOf(body) as AnswerBody | AnswerFrame;
  if ('option_id' in answer) return [{ optionIds: [answer.option_id] }];
  if ('text' in answer) return [{ optionIds: [], text: answer.text }];
  if (answer.type === 'tool_approval') {
    const kind = answer.alwaysAllow ? 'allow_always' : answer.approved ? 'allow' : 'deny';
    const option = questions[0]?.options.find((each) => each.kind === kind);
    return [{ optionIds: [answer.optionId ?? option?.id ?? kind] }];
  }
  return answer.data.answers.map(({ selectedLabels, customInput }, at) => ({
    optionIds: selectedLabels.map(
      (label) =>
        answer.data.optionId ??
        questions[at]?.options.find((each) => each.label === label)?.id ??
        label,
    ),
    text: customInput,
  }));
}

/** The undelivered answers after an answer was given, or delivered. The first for an ask wins. */
export function foldAnswers(
  answers: readonly Answer[],
  record: Extract<JournalRecord, { kind: 'answer' | 'answer_done' }>,
): readonly Answer[] {
  if (record.kind === 'answer_done') return answers.filter(({ askId }) => askId !== record.askId);
  const { askId, body } = record;
  return answers.some((answer) => answer.askId === askId) ? answers : [...answers, { askId, body }];
}

/** Shows the undelivered answers on their asks. */
export function withAnswers(
  parts: readonly ReplyPart[],
  answers: readonly Answer[],
): readonly ReplyPart[] {
  if (answers.length === 0) return parts;
  return parts.map((part) => {
    if (part.kind !== 'ask') return part;
    const answer = answers.find(({ askId }) => askId === part.id);
    return answer ? answeredAsk(part, choicesOf(answer, part)) : part;
  });
}
