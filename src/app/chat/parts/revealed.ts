/** Characters that are invisible, look like a plain space, or reorder the text around them. */
const UNSEEN = /(?![\t\n \u3000])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}]/u;

/** A variation selector or a joiner inside an emoji is harmless, so it is left alone. */
const PART_OF_EMOJI =
  /(?<=\p{Extended_Pictographic})\ufe0f|(?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\u200d(?=\p{Extended_Pictographic})/u;

const HIDDEN = new RegExp(`(?=${UNSEEN.source})(?!${PART_OF_EMOJI.source})[^]`, 'gu');

const NAMES: Readonly<Record<string, string>> = { '\r': 'CR', '\n': 'LF', '\x1b': 'ESC' };

/** The text with every hidden character written out, as in `⟨U+202E⟩`. Tabs and line feeds stay. */
export function revealed(text: string): string {
  return text.replace(HIDDEN, escapeOf);
}

/** Like `revealed`, but it also writes out line feeds, so that one line cannot look like several. */
export function revealedLine(text: string): string {
  return revealed(text).replaceAll('\n', escapeOf);
}

function escapeOf(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
  return `⟨${NAMES[character] ?? `U+${hex}`}⟩`;
}
