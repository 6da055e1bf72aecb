import type { Readable, Writable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import type { AnyMessage, Stream } from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import { decodeJson } from '../../../src/protocol/lenient.ts';
import { titleOf } from '../../../src/protocol/title.ts';

const MAX_MESSAGE_CHARS = 32 * 1024 * 1024;
/** Agents print banners and logs among their messages. This many such lines in a row is a fault. */
const MAX_STRAY_LINES = 1000;
const QUOTED_CHARS = 80;

const Message = z.looseObject({ jsonrpc: z.literal('2.0') });

/** The agent's output cannot be read. The message is for the user. */
export class OutputError extends Error {}

/**
 * Carries ACP over a process's pipes. The SDK's own reader buffers a flood without limit, and answers
 * each stray line. This one reads only as fast as messages are handled.
 */
export function stdioStream(stdin: Writable, stdout: Readable): Stream {
  return {
    readable: ReadableStream.from(messagesOf(stdout)),
    writable: new WritableStream({
      // A write that fails means that the agent has gone, which the end of its output reports.
      write: (message) =>
        new Promise((done) => stdin.write(`${JSON.stringify(message)}\n`, () => done())),
    }),
  };
}

async function* messagesOf(stdout: Readable): AsyncGenerator<AnyMessage> {
  let strayLines = 0;
  for await (const line of linesOf(stdout)) {
    const message = decodeJson(Message, line);
    if (message) {
      strayLines = 0;
      yield message as AnyMessage;
    } else if (++strayLines > MAX_STRAY_LINES) {
      const words = stripVTControlCharacters(line.slice(0, 1000)).replace(/\p{C}/gu, ' ');
      throw new OutputError(
        `The agent prints text that is not ACP: ${titleOf(words, QUOTED_CHARS)}`,
      );
    }
  }
}

async function* linesOf(stdout: Readable): AsyncGenerator<string> {
  let partial = '';
  for await (const piece of stdout.setEncoding('utf8') as AsyncIterable<string>) {
    const [first = '', ...others] = piece.split('\n');
    partial += first;
    if (partial.length > MAX_MESSAGE_CHARS) {
      throw new OutputError('The agent sent a message that is larger than 32 MB');
    }
    for (const next of others) {
      yield partial;
      partial = next;
    }
  }
  if (partial) yield partial;
}
