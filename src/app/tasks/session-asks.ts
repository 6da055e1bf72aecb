import type { SessionEvent } from '../../protocol/session-events';
import type { AskOption } from '../../protocol/task-events';
import type { AskPart } from '../storage/reply-part';
import type { ReplyEvent } from './reply';

/** The screens put their own words on these. */
const VERDICTS = (['allow', 'allow_always', 'deny'] as const).map((kind): AskOption => ({
  id: kind,
  kind,
  label: '',
}));

function asked(id: string, form: AskPart['form'], questions: AskPart['questions']): ReplyEvent {
  return { type: 'asked', ask: { kind: 'ask', id, form, questions, status: 'open' } };
}

/** A session-protocol frame as the opening or closing of an ask, if it is one. */
export function sessionAskEventOf(event: SessionEvent): ReplyEvent | undefined {
  switch (event.type) {
    case 'tool_approval_request': {
      const detail =
        [event.arguments, event.dangerReason].filter(Boolean).join('\n\n') || undefined;
      const question = {
        title: event.toolName,
        detail,
        options: VERDICTS,
        multiple: false,
        freeText: false,
      };
      return asked(event.requestId, 'approval', [question]);
    }
    case 'ask_user_questions':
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
      const { requestId: askId, approved, alwaysAllow } = event;
      const verdict = alwaysAllow ? 'allow_always' : approved ? 'allow' : 'deny';
      return {
        type: 'closed',
        askId,
        choices: approved === undefined ? undefined : [{ optionIds: [verdict] }],
      };
    }
    case 'ask_user_questions_cancelled':
      return { type: 'closed', askId: event.requestId };
    default:
      return undefined;
  }
}
