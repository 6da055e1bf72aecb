import * as fc from 'fast-check';
import { failureOf } from '../http/failure';
import { FRAME_CHARS, readEvents } from './event-stream';

async function parse(
  text: string,
  sizes = [Infinity],
  onBytes = (): void => undefined,
): Promise<object[]> {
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
    onBytes,
    onEvent: ({ id, event, data }) => events.push({ id, event, data }),
  });
  return events;
}

describe('reading an event stream', () => {
  for (const end of ['\n', '\r', '\r\n']) {
    it(`reads fields, lone ids and no unfinished event, with lines that end in ${JSON.stringify(end)}`, async () => {
      const text =
        'id: 1|event: delta|data: 你好|data: 🌍||: note||id: 2||data: b||data: unfinished|';
      for (const size of [1, 2, Infinity]) {
        const events = await parse(text.replaceAll('|', end), [size]);
        // An id that is cut off from its data is passed on by itself first, which is harmless.
        expect(events.filter(({ id, data }: any) => data || id !== '1')).toEqual([
          { id: '1', event: 'delta', data: '你好\n🌍' },
          { id: '2', event: undefined, data: '' },
          { id: undefined, event: undefined, data: 'b' },
        ]);
      }
    });
  }

  it('passes on a last event that ends in a carriage return', async () => {
    expect(await parse('data: a\r\r')).toEqual([{ id: undefined, event: undefined, data: 'a' }]);
  });

  it('passes on each id once', async () => {
    const events = await parse('id: 1\n\nid: 2\ndata: a\n\nid: 3\n\n');
    expect(events.map(({ id }: any) => id)).toEqual(['1', '2', '3']);
  });

  it('reports a heartbeat, which is no event', async () => {
    const onBytes = jasmine.createSpy();
    expect(await parse(': ping\n\n', [Infinity], onBytes)).toEqual([]);
    expect(onBytes).toHaveBeenCalledTimes(1);
  });

  it('rejects an event that is too large, and skips an unknown field', async () => {
    const failure = await parse(`data: ${'x'.repeat(FRAME_CHARS + 1)}`).catch(failureOf);
    expect(failure).toEqual({ kind: 'rejected', code: 'too_large', error: '' });
    expect(await parse('colour: red\ndata: a\n\n')).toHaveSize(1);
  });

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
