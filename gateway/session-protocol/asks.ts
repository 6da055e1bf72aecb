import type { Ask, AskDone, AskOption } from '../../src/protocol/task-events.ts';
import type { Answer } from '../agents/agent.ts';
import type { Frame } from './frames.ts';

type Choices = Pick<Ask, 'options' | 'free_text'>;

/** The labels that say no more than the protocol's own Allow, Always allow and Deny. */
const PLAIN_LABELS = {
  allow: /^(allow|approve|accept|yes|ok|proceed|yes, proceed)( once)?$/i,
  allow_always: /^(always|always allow|allow always|yes, always|allow for this session)$/i,
  deny: /^(deny|reject|decline|no|cancel)( once)?$/i,
};

/** Whether a client that shows only those three buttons would hide nothing of the options. */
function isApproval({ options, free_text }: Choices): boolean {
  const kinds = new Set(options.map(({ kind }) => kind));
  return (
    !free_text &&
    kinds.has('allow') &&
    kinds.has('deny') &&
    kinds.size === options.length &&
    options.every(({ kind, label }) => kind && PLAIN_LABELS[kind].test(label.trim()))
  );
}

/** A question is answered by label, so one that repeats is numbered. */
function labelsOf(options: readonly AskOption[]): string[] {
  return options.map(({ label }, at) => {
    const twins = options.slice(0, at).filter((earlier) => earlier.label === label).length;
    return twins ? `${label} (${twins + 1})` : label;
  });
}

/** The frame that opens an ask. */
export function askFrame(ask: Ask): Frame {
  const { ask_id: requestId, title, detail, truncated } = ask;
  if (isApproval(ask)) {
    const call = { toolName: title, arguments: detail, argumentsTruncated: truncated };
    return ['tool_approval_request', { requestId, ...call, ask }];
  }
  const options = labelsOf(ask.options).map((label) => ({ label }));
  const questions = [{ question: title, header: detail, options }];
  return ['ask_user_questions', { requestId, questions, ask }];
}

/** The frame that closes an ask. */
export function closingFrame(ask: Ask | undefined, done: AskDone): Frame {
  const requestId = done.ask_id;
  if (!ask || !isApproval(ask)) return ['ask_user_questions_cancelled', { requestId, done }];
  const kind = ask.options.find(({ id }) => id === done.option_id)?.kind;
  const verdict = { approved: kind ? kind !== 'deny' : null, alwaysAllow: kind === 'allow_always' };
  return ['tool_approval_resolved', { requestId, ...verdict, done }];
}

/** What Allow, Always allow or Deny means. Only Deny means anything to an ask that is no approval. */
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

/** What a chosen label or a typed answer means. Where only options count, a label may be typed. */
export function answerToQuestion(
  { options, free_text }: Choices,
  chosen: readonly string[],
  typed: string,
): Answer {
  const at = labelsOf(options).findIndex(
    (label) =>
      chosen.includes(label) || (!free_text && label.toLowerCase() === typed.trim().toLowerCase()),
  );
  const option = options[at];
  return option ? { optionId: option.id } : { text: typed };
}
