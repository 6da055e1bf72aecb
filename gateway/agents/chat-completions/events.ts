import type { Readable } from 'node:stream';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { GATEWAY_LIMITS } from '../../limits.ts';

/** Any part of a body that is not an event stream is reported as an event of this type. */
export const PLAIN_BODY = 'plain body';

/**
 * Reads the events in a model server's answer. The content type is ignored, since servers get it
 * wrong. A broken connection does not throw, because the caller can tell if the reply is whole.
 */
export async function* eventsOf(body: Readable): AsyncGenerator<EventSourceMessage> {
  const events: EventSourceMessage[] = [];
  let plain = '';
  let isStream = false;
  const endPlain = (): void => {
    // In an event stream, stray text is noise unless it is JSON, which may be an error.
    if (isStream ? /^\s*[[{]/.test(plain) : plain.trim())
      events.push({ event: PLAIN_BODY, data: plain.trim() });
    plain = '';
  };
  const parser = createParser({
    onEvent(event) {
      isStream = true;
      endPlain();
      events.push(event);
    },
    onError({ field, value = '', line = '' }) {
      // llama.cpp reported errors in a field of its own until late 2025.
      if (field === 'error') events.push({ event: 'error', data: value });
      else plain += `${line}\n`;
    },
  });

  // The parser is given whole lines, because it drops an unknown line that arrives in pieces.
  let partial = '';
  for await (const piece of textPiecesOf(body)) {
    const end = piece.lastIndexOf('\n') + 1;
    if (end) parser.feed(partial + piece.slice(0, end));
    partial = end ? piece.slice(end) : partial + piece;
    if (partial.length + plain.length > GATEWAY_LIMITS.taskOutputChars) {
      throw new Error('The model server sent more than a reply can hold');
    }
    yield* events.splice(0);
  }
  parser.feed(`${partial}\n\n`);
  endPlain();
  yield* events;
}

/** A body's text, as far as it arrives. */
export async function* textPiecesOf(body: Readable): AsyncGenerator<string> {
  try {
    yield* body.setEncoding('utf8');
  } catch {
    // Node says only "aborted", so the caller words the error itself.
  }
}
