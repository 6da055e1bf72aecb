/** A cut moves at most this far in order to fall between two lines. */
const NEAR_CHARS = 200;

/** The note that stands in for what a cut has removed. */
export const leftOut = (count: number, unit = 'characters'): string =>
  `[… ${count.toLocaleString('en')} ${unit} left out …]`;

/** Keeps a long text's first and last `endChars`. It can be applied again as the text grows. */
export function keepEnds(text: string, endChars: number, note = '\n[… part left out …]\n'): string {
  if (text.length <= 2 * endChars + note.length) return text;
  return (text.slice(0, endChars) + note + text.slice(-endChars)).toWellFormed();
}

/** Shortens a text to `limit` characters by removing its middle, between lines where it can. */
export function keepEndLines(text: string, limit: number): string {
  const half = Math.floor((limit - leftOut(text.length).length) / 2) - 1;
  const lineEnd = text.lastIndexOf('\n', half);
  const head = text.slice(0, lineEnd > 0 && half - lineEnd < NEAR_CHARS ? lineEnd : half);
  // A tail that began in the middle of a terminal's escape sequence would show its remains.
  const near = text.slice(-half, NEAR_CHARS - half);
  const skipped = near.search(/[\r\n]/) + 1 || Math.max(near.indexOf('\x1b'), 0);
  const tail = text.slice(skipped - half);
  return `${head}\n${leftOut(text.length - head.length - tail.length)}\n${tail}`.toWellFormed();
}
