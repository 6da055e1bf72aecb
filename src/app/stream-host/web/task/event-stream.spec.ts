import * as fc from 'fast-check';
import { readEvents } from './event-stream';

async function parse(text: string, sizes: number[]): Promise<object[]> {
  const bytes = new TextEncoder().encode(text);
  const stream = new ReadableStream<BufferSource>({
    start(controller) {
      for (let at = 0, turn = 0; at < bytes.length; turn++)
        controller.enqueue(bytes.slice(at, (at += sizes[turn % sizes.length])));
      controller.close();
    },
  });
  const events: object[] = [];
  await readEvents(stream, {
    onBytes: () => undefined,
    onEvent: ({ id, event, data }) => events.push({ id, event, data }),
  });
  return events;
}

describe('reading an event stream', () => {
  it('gives the same events wherever the bytes are cut', async () => {
    const pieces = fc.constantFrom(
      'data: 你好',
      'data:',
      'id: 1',
      'id: 2',
      'event: delta',
      ': note',
      '🌍',
      '\n',
      '\r',
      '\r\n',
      '\n\n',
    );
    await fc.assert(
      fc.asyncProperty(
        fc.array(pieces, { maxLength: 30, size: 'max' }),
        fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }),
        async (parts, sizes) => {
          const text = parts.join('');
          // Without an id twice in a row, which moves no cursor.
          const moves = (events: any[]) =>
            events.filter((each, at) => each.data !== '' || each.id !== events[at + 1]?.id);
          expect(moves(await parse(text, sizes))).toEqual(
            moves(await parse(text.replace(/\r\n?/g, '\n'), [1e6])),
          );
        },
      ),
      { seed: 1, numRuns: 300 },
    );
  });
});
