import type { Readable } from 'node:stream';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { GATEWAY_LIMITS } from '../../limits.ts';

/** The type of the event that holds whatever in a body was not an event stream. */
export const PLAIN_BODY = 'plain body';

/**
 * The events in a model server's answer. The content type is ignored, since servers get it wrong
 * both ways. A broken connection only ends the events: the reader knows whether they were all.
 */
export async function* eventsOf(body: Readable): AsyncGenerator<EventSourceMessage> {
  const events: EventSourceMessage[] = [];
  let plain = '';
  let isStream = false;
  const endPlain = (): void => {
    // Between events, only JSON means anything.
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
  for await (const piece of piecesOf(body)) {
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
export async function* piecesOf(body: Readable): AsyncGenerator<string> {
  try {
    yield* body.setEncoding('utf8');
  } catch {
    // Node's only word for the cause is "aborted".
  }
}
