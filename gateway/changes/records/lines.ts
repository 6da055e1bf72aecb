import { Pacer } from '../../pacer.ts';

/** A longer line is cut, and ends in an ellipsis. */
const LINE_BYTES = 10_000;
const NEWLINE = 0x0a;

export interface Line {
  readonly text: string;
  /** Where its first byte is. */
  readonly offset: number;
}

/** Splits bytes at line feeds only. `readline` would also split at a carriage return, and drop it. */
export async function* linesOf(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  start = 0,
): AsyncGenerator<Line, void> {
  const pacer = new Pacer();
  let offset = start;
  let length = 0;
  let kept: Buffer[] = [];
  const take = (): Line => {
    const text = Buffer.concat(kept, Math.min(length, LINE_BYTES)).toString();
    const line = { text: length > LINE_BYTES ? `${text}…` : text, offset };
    offset += length + 1;
    length = 0;
    kept = [];
    return line;
  };
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length;) {
      const found = chunk.indexOf(NEWLINE, at);
      const end = found < 0 ? chunk.length : found;
      if (length < LINE_BYTES) kept.push(chunk.subarray(at, end));
      length += end - at;
      at = end + 1;
      if (found >= 0) yield take();
      await pacer.pause();
    }
  }
  if (length > 0) yield take();
}
