const TITLE_CHARACTERS = 80;

/** Shortens a text to one line of at most `length` characters, without splitting a character. */
export function titleOf(text: string, length = TITLE_CHARACTERS): string {
  const line = text
    .trimStart()
    .slice(0, length * 8)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  const characters = [...line];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : line;
}
