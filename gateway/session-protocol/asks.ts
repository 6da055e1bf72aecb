import type { Ask, AskDone, AskOption } from '../../src/protocol/task-events.ts';
import type { Answer } from '../agents/agent.ts';
import { answerToForm, questionsOf, type QuestionAnswer } from './forms.ts';
import type { Frame } from './frames.ts';
import { labelsOf } from './labels.ts';

type Choices = Pick<Ask, 'options' | 'free_text' | 'fields'>;

/** Labels that mean the same as the protocol's fixed buttons: Allow, Always allow and Deny. */
const PLAIN_LABELS = {
  allow: /^(allow|approve|accept|yes|ok|proceed|yes, proceed)( once)?$/i,
  allow_always: /^(always|always allow|allow always|yes, always|allow for this session)$/i,
  deny: /^(deny|reject|decline|no|cancel)( once)?$/i,
};

/** Whether those three buttons can stand for the options. Any other ask is sent as a question. */
function isApproval({ options, free_text, fields }: Choices): boolean {
  const kinds = new Set(options.map(({ kind }) => kind));
  return (
    !free_text &&
    !fields?.length &&
    kinds.has('allow') &&
    kinds.has('deny') &&
    kinds.size === options.length &&
    options.every(({ kind, label }) => kind && PLAIN_LABELS[kind].test(label.trim()))
  );
}

/** Opens an ask, as an approval or as questions. */
export function askFrame(ask: Ask): Frame {
  const { ask_id: requestId, title, detail = ask.markdown, truncated, fields } = ask;
  if (isApproval(ask)) {
    const call = { toolName: title, arguments: detail, argumentsTruncated: truncated };
    return ['tool_approval_request', { requestId, ...call, ask }];
  }
  const options = labelsOf(ask.options).map((label) => ({ label }));
  const questions = fields?.length
    ? questionsOf({ ...ask, fields })
    : [{ question: title, header: detail, options }];
  return ['ask_user_questions', { requestId, questions, ask }];
}

/** Closes an ask, with the frame that matches how it was opened. */
export function closingFrame(ask: Ask | undefined, done: AskDone): Frame {
  const requestId = done.ask_id;
  if (!ask || !isApproval(ask)) return ['ask_user_questions_cancelled', { requestId, done }];
  const kind = ask.options.find(({ id }) => id === done.option_id)?.kind;
  const decision = {
    approved: kind ? kind !== 'deny' : null,
    alwaysAllow: kind === 'allow_always',
  };
  return ['tool_approval_resolved', { requestId, ...decision, done }];
}

/** Finds the option for Allow, Always allow or Deny. A question can be denied, but not allowed. */
export function answerToApproval(
  ask: Choices,
  approved: boolean,
  always = false,
): Answer | undefined {
  if (approved && !isApproval(ask)) return undefined;
  const ofKind = (kind: AskOption['kind']): AskOption | undefined =>
    ask.options.find((option) => option.kind === kind);
  const option = approved ? (always && ofKind('allow_always')) || ofKind('allow') : ofKind('deny');
  return option && { optionId: option.id };
}

/** Reads a chosen label or typed text. If the ask takes no free text, a typed label chooses too. */
export function answerToQuestions(
  { options, free_text, fields }: Choices,
  answers: readonly QuestionAnswer[],
): Answer | undefined {
  if (fields?.length) return answerToForm({ options, fields }, answers);
  const [{ selectedLabels: chosen = [], customInput: typed = '' } = {}] = answers;
  const at = labelsOf(options).findIndex(
    (label) =>
      chosen.includes(label) || (!free_text && label.toLowerCase() === typed.trim().toLowerCase()),
  );
  const option = options[at];
  return option ? { optionId: option.id } : { text: typed };
}
