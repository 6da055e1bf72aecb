import type { SessionEvent } from '../../../protocol/session-events';
import type { ReplyPart } from '../../storage/reply-part';
import type { ReplyEvent } from '../reply/reply';
import { sessionAskEventOf } from './session-asks';
import { shownResult, threw } from './session-step';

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
        status: event.status === 'error' || threw(event.result) ? 'failed' : 'done',
        truncated: event.result_truncated,
        ...shownResult(event.result),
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
    default:
      return sessionAskEventOf(event);
  }
}
