const TITLE_CHARACTERS = 80;

/** The start of a text on one line, cut between characters. */
export function titleOf(text: string, length = TITLE_CHARACTERS): string {
  const line = text
    .trimStart()
    .slice(0, length * 8)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  const characters = [...line];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : line;
}
