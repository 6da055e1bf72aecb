import * as z from 'zod/mini';
import { decodeJson, listOf } from '../../../protocol/lenient';
import type { SessionMessage } from '../../../protocol/session-api';
import { replyId, type Message, type Outcome } from '../../storage/records';
import type { ReplyPart } from '../../storage/reply-part';
import type { Attachment } from '../../stream-host/definitions';
import {
  atRest,
  CUT_OFF,
  foldReply,
  replyEventOf,
  storedParts,
  textOf,
  withText,
  type ReplyEvent,
} from '../reply/reply';
import { eventsOfStep } from './session-step';

const TextParts = listOf(z.object({ type: z.literal('text'), text: z.string() }));

/**
 * A page of a session's history as the app stores it. A message keeps the id that it has among
 * `local`, so that one sent from here is never stored twice.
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
    const at = unclaimed.findIndex(({ text, ordinal }) => ordinal < id && isCopyOf(text, content));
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
      const parts = partsOfReply(remote, page);
      return parts.length || executionId
        ? [{ ...common, role: 'assistant', attachments: [], parts: storedParts(parts) }]
        : [];
    }
    return [
      {
        ...common,
        role: 'user',
        text: known && isCopyOf(known.text, text) ? known.text : text,
        attachments: metadata?.attachments ?? attachmentsOf(remote, known),
        late: known?.late,
        // Our gateway says how each run ended. Mao does not, so what this device saw is kept.
        outcome: executionId ? outcomeOf(remote) : known?.outcome,
        parts: executionId ? unfinishedReply(remote, known) : (known?.parts ?? []),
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

/** Mao reads a text that is a JSON array as content parts, and gives back only their text. */
function isCopyOf(sent: string, stored: string): boolean {
  const asParts = decodeJson(TextParts, sent)
    ?.map(({ text }) => text)
    .join('');
  return [sent, asParts].some((text) => text?.trim() === stored.trim());
}

/** The files that this device sent, or else the pictures that Mao names. */
function attachmentsOf(
  { id, images = [] }: SessionMessage,
  known?: Message,
): readonly Attachment[] {
  if (known?.attachments.length && known.attachments.length >= images.length)
    return known.attachments;
  return images.map((url, at) => ({
    id: `remote-${id}-${at}`,
    name: $localize`Image`,
    type: 'image/*',
    size: 0,
    url,
  }));
}

function partsOfReply(
  reply: SessionMessage,
  page: readonly SessionMessage[],
): readonly ReplyPart[] {
  const { events, cut_off: cutOff } = reply.metadata ?? {};
  const parts = events
    ? withText(fold(events.map(replyEventOf)), reply.content)
    : fold(eventsOfStep(reply, page));
  return cutOff ? [...parts, CUT_OFF] : parts;
}

/** What our gateway kept of a stopped or failed run. An older gateway has no text, so this device's is kept. */
function unfinishedReply({ metadata }: SessionMessage, known?: Message): readonly ReplyPart[] {
  const parts = fold((metadata?.events ?? []).map(replyEventOf));
  return atRest(withText(parts, metadata?.text ?? (textOf(parts) || textOf(known?.parts ?? []))));
}

function fold(events: readonly (ReplyEvent | undefined)[]): readonly ReplyPart[] {
  return events.reduce<readonly ReplyPart[]>(
    (parts, event) => (event ? foldReply(parts, event) : parts),
    [],
  );
}
