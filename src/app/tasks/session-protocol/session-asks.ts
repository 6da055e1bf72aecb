import type { SessionEvent } from '../../../protocol/session-events';
import { fieldsOf } from '../../../protocol/sse';
import type { Ask, AskOption } from '../../../protocol/task-events';
import type { AskPart, Question } from '../../storage/reply-part';
import { askPartOf, closingOf } from '../reply/asks';
import type { ReplyEvent } from '../reply/reply';

/** Mao sends no options with an approval. These have no labels, so the screens supply the words. */
const VERDICTS = (['allow', 'allow_always', 'deny'] as const).map((kind): AskOption => ({
  id: kind,
  kind,
  label: '',
}));

function asked(id: string, form: AskPart['form'], questions: AskPart['questions']): ReplyEvent {
  return { type: 'asked', ask: { kind: 'ask', id, form, questions, status: 'open' } };
}

/** Our gateway sends the agent's own ask beside the frame's fields. */
function askedByGateway(ask: Ask, form: AskPart['form']): ReplyEvent {
  // No frame can carry a form's values, so only its options are offered.
  return {
    type: 'asked',
    ask: { ...askPartOf({ ...ask, fields: undefined }), form, hasOptionIds: true },
  };
}

/** A tool's arguments come as JSON, which hides a command's lines behind escapes. */
function approvalOf(event: Extract<SessionEvent, { type: 'tool_approval_request' }>): Question {
  const fields = fieldsOf(event.arguments ?? '');
  const { command, ...others } = fields;
  const isCommand = typeof command === 'string';
  const lines = Object.entries(isCommand ? others : fields).map(
    ([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  const input = isCommand || lines.length ? lines.join('\n') : event.arguments;
  return {
    title: event.toolName,
    command: isCommand ? command : undefined,
    detail: [input, event.dangerReason].filter(Boolean).join('\n\n') || undefined,
    truncated: event.argumentsTruncated,
    options: VERDICTS,
    multiple: false,
    freeText: false,
  };
}

/** A session-protocol frame as the opening or closing of an ask, if it is one. */
export function sessionAskEventOf(event: SessionEvent): ReplyEvent | undefined {
  switch (event.type) {
    case 'tool_approval_request':
      return event.ask
        ? askedByGateway(event.ask, 'approval')
        : asked(event.requestId, 'approval', [approvalOf(event)]);
    case 'ask_user_questions':
      if (event.ask) return askedByGateway(event.ask, 'questions');
      return asked(
        event.requestId,
        'questions',
        event.questions.map(({ question, header, options, multiSelect }) => ({
          title: question,
          detail: header,
          options: options.map(({ label, description }) => ({
            id: label,
            label: description ? `${label}: ${description}` : label,
          })),
          multiple: multiSelect,
          freeText: true,
        })),
      );
    case 'tool_approval_resolved': {
      const { requestId: askId, approved, alwaysAllow, done } = event;
      if (done) return { type: 'closed', ...closingOf(done) };
      if (approved === undefined) return { type: 'closed', askId, withdrawn: true };
      const verdict = alwaysAllow ? 'allow_always' : approved ? 'allow' : 'deny';
      return { type: 'closed', askId, choices: [{ optionIds: [verdict] }] };
    }
    case 'ask_user_questions_cancelled':
      return { type: 'closed', askId: event.requestId, ...(event.done && closingOf(event.done)) };
    default:
      return undefined;
  }
}
