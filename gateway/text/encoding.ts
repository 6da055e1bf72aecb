/** The encoding that a byte order mark names, or else UTF-8. Nothing is guessed. */
export function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}

/** Text has none of these characters. Binary data does, and so does UTF-16 read as UTF-8. */
// eslint-disable-next-line no-control-regex
const NOT_TEXT = /[\0-\x06]/;

/** Decodes a file's bytes. Returns undefined for binary data, and for text in another encoding. */
export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    const text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
    return NOT_TEXT.test(text) ? undefined : text;
  } catch {
    return undefined;
  }
}
