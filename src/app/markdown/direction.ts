export type Direction = 'ltr' | 'rtl';

export const RIGHT_TO_LEFT =
  /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

/** Only this many characters at the start of a paragraph decide its direction. */
const SAMPLE_CHARS = 600;

/**
 * The direction of a paragraph, or none if it has no words. The browser's `dir="auto"` goes by the
 * first letter alone, which in a Hebrew or Arabic sentence is often that of a name or of code.
 */
export function directionOf(text: string): Direction | undefined {
  const prose = text.slice(0, SAMPLE_CHARS).replace(/`[^`]*`|https?:\/\/\S+/g, ' ');
  const words = prose.split(/\s+/).filter((word) => /\p{L}/u.test(word));
  if (!words[0]) return undefined;
  const share = words.filter((word) => RIGHT_TO_LEFT.test(word)).length / words.length;
  return share >= (RIGHT_TO_LEFT.test(words[0]) ? 0.2 : 0.5) ? 'rtl' : 'ltr';
}
