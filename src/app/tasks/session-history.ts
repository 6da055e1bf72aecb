import type { SessionMessage } from '../../protocol/session-api';

import { replyId, type Message, type Outcome } from '../storage/records';
import type { ReplyPart } from '../storage/reply-part';
import { atRest, foldReply, replyEventOf, storedParts, withText, type ReplyEvent } from './reply';

/**
 * A page of a session's history as the app stores it. A message keeps the id that it has among
 * `local`, so that one sent from here never stands twice.
 */
export function messagesOf(
  conversationId: string,
  page: readonly SessionMessage[],
  local: readonly Message[],
): Message[] {
  const unclaimed = local.filter(
    ({ role, remoteId, outcome }) => role === 'user' && remoteId === undefined && !outcome,
  );
  const claim = ({ id, role, content, executionId }: SessionMessage): Message | undefined => {
    const known = local.find(
      (each) => each.remoteId === id || (role === 'USER' && each.id === executionId),
    );
    if (known || executionId || role !== 'USER') return known;
    const at = unclaimed.findIndex(
      ({ text, ordinal }) => ordinal < id && text.trim() === content.trim(),
    );
    return at < 0 ? undefined : unclaimed.splice(at, 1)[0];
  };

  return page.flatMap((remote): Message[] => {
    const { id: remoteId, role, content: text, executionId, metadata } = remote;
    if (role !== 'USER' && role !== 'ASSISTANT') return [];
    const known = claim(remote);
    const own = executionId && (role === 'USER' ? executionId : replyId(executionId));
    const id = known?.id ?? own ?? `remote:${remoteId}`;
    const common = {
      conversationId,
      id,
      remoteId,
      ordinal: remoteId,
      text,
      createdAt: remote.createdAt ?? known?.createdAt ?? Date.now(),
    };
    if (role === 'ASSISTANT') {
      const parts = metadata?.events
        ? withText(fold(metadata.events.map(replyEventOf)), text)
        : stepOf(remote, page);
      return parts.length || executionId
        ? [{ ...common, role: 'assistant', attachments: [], parts: storedParts(parts) }]
        : [];
    }
    return [
      {
        ...common,
        role: 'user',
        attachments: metadata?.attachments ?? known?.attachments ?? [],
        // Our gateway says how each run ended. Of another server's, only what was seen here is known.
        outcome: executionId ? outcomeOf(remote) : known?.outcome,
        parts: executionId ? atRest(fold((metadata?.events ?? []).map(replyEventOf))) : [],
      },
    ];
  });
}

function outcomeOf({ metadata }: SessionMessage): Outcome | undefined {
  const { outcome, error = '', code, trace_id: traceId } = metadata ?? {};
  return (
    outcome &&
    (outcome === 'cancelled' ? { kind: 'stopped' } : { kind: 'failed', error, code, traceId })
  );
}

/** One model step, whose tools have their results in `TOOL` messages. */
function stepOf(
  { thinkingContent = '', content, toolCalls = [] }: SessionMessage,
  page: readonly SessionMessage[],
): readonly ReplyPart[] {
  const tools = toolCalls.map(({ id, function: call }): ReplyEvent => {
    const output = page.find(({ toolCallId }) => toolCallId === id)?.content;
    return {
      type: 'tool',
      tool_id: id,
      title: call.name,
      input: call.arguments,
      output,
      status: output === undefined ? 'running' : 'done',
    };
  });
  return fold([
    { type: 'thinking', text: thinkingContent },
    { type: 'delta', text: content },
    ...tools,
  ]);
}

function fold(events: readonly (ReplyEvent | undefined)[]): readonly ReplyPart[] {
  return events.reduce<readonly ReplyPart[]>(
    (parts, event) => (event ? foldReply(parts, event) : parts),
    [],
  );
}
