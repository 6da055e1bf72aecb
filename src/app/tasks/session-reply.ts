import type { SessionEvent } from '../../protocol/session-events';
import type { AskOption } from '../../protocol/task-events';
import type { AskPart, ReplyPart } from '../storage/reply-part';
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

/** A session-protocol frame as a change to a reply that has these parts, if it is one. */
export function sessionReplyEventOf(
  event: SessionEvent,
  parts: readonly ReplyPart[],
): ReplyEvent | undefined {
  switch (event.type) {
    case 'content_delta':
      return { type: 'delta', text: event.delta };
    case 'thinking_delta':
      return { type: 'thinking', text: event.delta };
    case 'tool_call_start':
    case 'tool_call_args_delta':
      return {
        type: 'tool',
        tool_id: event.tool_call_id,
        title: event.tool_name,
        input: event.arguments,
      };
    case 'tool_call_result':
      return {
        type: 'tool',
        tool_id: event.tool_call_id,
        title: event.tool_name,
        output: event.result,
        status: event.status === 'error' ? 'failed' : 'done',
        truncated: event.result_truncated,
      };
    case 'file_change': {
      const { tool_call_id: tool_id, path, before_content, after_content, patch_content } = event;
      if (!tool_id) return undefined;
      if (after_content === undefined) return { type: 'tool', tool_id, output: patch_content };
      const others = parts.flatMap((part) =>
        part.kind === 'tool' && part.id === tool_id ? (part.diff ?? []) : [],
      );
      const diff = [
        ...others.filter((each) => each.path !== path),
        { path, old_text: before_content, new_text: after_content },
      ];
      return { type: 'tool', tool_id, diff };
    }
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
