import type { AnswerFrame, SessionEvent } from '../../../protocol/session-events';
import { fieldsOf } from '../../../protocol/sse';
import type { AskPart, Choice } from '../../storage/reply-part';
import { sessionOf, type Answer, type StreamId } from '../../stream-host/journal-entry';

/** The frame that gives the user's choices to a session. */
export function encodeAnswer(
  ask: AskPart,
  choices: readonly Choice[],
  stream: StreamId,
): AnswerFrame {
  const sessionId = sessionOf(stream) ?? 0;
  const chosen = choices[0]?.optionIds[0];
  const optionId = ask.hasOptionIds ? chosen : undefined;
  if (ask.form === 'approval') {
    const kind = ask.questions[0]?.options.find(({ id }) => id === chosen)?.kind;
    const verdict = {
      approved: kind !== 'deny',
      alwaysAllow: kind === 'allow_always' || undefined,
    };
    return { type: 'tool_approval', sessionId, requestId: ask.id, ...verdict, optionId };
  }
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
    data: { requestId: ask.id, answers, optionId },
  };
}

/** What a frame chooses. One from a notification names no option, so that is found by kind or label. */
export function decodeAnswer(body: string, { questions }: AskPart): Choice[] {
  const answer = fieldsOf(body) as AnswerFrame;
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

/** Whether a frame closes an ask with another answer than the one that this device is delivering. */
export function overrulesAnswer(event: SessionEvent, answers: readonly Answer[]): boolean {
  if (event.type !== 'tool_approval_resolved' && event.type !== 'ask_user_questions_cancelled')
    return false;
  const answer = answers.find(({ askId }) => askId === event.requestId);
  if (!answer) return false;
  const sent = fieldsOf(answer.body) as AnswerFrame;
  const { done } = event;
  if (sent.type === 'tool_approval') {
    if (sent.optionId && done) return sent.optionId !== done.option_id;
    return event.type === 'tool_approval_resolved' && sent.approved !== event.approved;
  }
  const {
    optionId,
    answers: [first],
  } = sent.data;
  if (!done) return false;
  return optionId ? optionId !== done.option_id : first?.customInput !== done.text;
}
