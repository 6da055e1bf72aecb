import type { AnswerFrame } from '../../protocol/session-events';
import { fieldsOf } from '../../protocol/sse';
import type { AnswerBody } from '../../protocol/task-api';
import type { AskPart, Choice, ReplyPart } from '../storage/reply-part';
import type { Answer, JournalRecord } from '../stream-host/journal-entry';
import { settleAsk } from './reply';

/** The user's choices as the ask's server wants them. */
export function answerOf(ask: AskPart, choices: readonly Choice[], sessionId = 0): Answer {
  const [{ optionIds: [optionId] = [], text = '' } = {}] = choices;
  const body = (): AnswerBody | AnswerFrame => {
    switch (ask.form) {
      case 'task':
        return optionId === undefined
          ? { ask_id: ask.id, text }
          : { ask_id: ask.id, option_id: optionId };
      case 'approval': {
        const verdict = {
          approved: optionId !== 'deny',
          alwaysAllow: optionId === 'allow_always' || undefined,
        };
        return { type: 'tool_approval', sessionId, requestId: ask.id, ...verdict };
      }
      case 'questions': {
        const answers = ask.questions.map(({ title }, at) => ({
          question: title,
          selectedLabels: [...(choices[at]?.optionIds ?? [])],
          customInput: choices[at]?.text || undefined,
        }));
        return {
          type: 'ask_user_questions_result',
          sessionId,
          data: { requestId: ask.id, answers },
        };
      }
    }
  };
  return { askId: ask.id, body: JSON.stringify(body()) };
}

/** What was chosen in an answer of any form, including one given on a notification. */
function choicesOf({ body }: Answer): Choice[] {
  const answer = fieldsOf(body) as AnswerBody | AnswerFrame;
  if ('option_id' in answer) return [{ optionIds: [answer.option_id] }];
  if ('text' in answer) return [{ optionIds: [], text: answer.text }];
  if (answer.type === 'tool_approval') {
    return [
      { optionIds: [answer.alwaysAllow ? 'allow_always' : answer.approved ? 'allow' : 'deny'] },
    ];
  }
  return answer.data.answers.map(({ selectedLabels, customInput }) => ({
    optionIds: selectedLabels,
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
  return answers.reduce(
    (all, answer) => settleAsk(all, answer.askId, 'answered', choicesOf(answer)),
    parts,
  );
}
