/** The longest query that a server takes. */
export const QUERY_CHARS = 200;
/** An excerpt starts this near to its first match, so that a narrow screen still shows the match. */
const CHARS_BEFORE = 20;
const CHARS_AFTER = 80;

/** A query's words, each of which matches in any case. Parts of words match, as Chinese needs. */
export function wordsOf(query: string): RegExp[] {
  return [...new Set(query.slice(0, QUERY_CHARS).match(/\S+/g))].map(
    (word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), 'iu'),
  );
}

/** Matches each place where any of the words stands. It captures, for use with `split`. */
export function anyOf(words: readonly RegExp[]): RegExp {
  const longestFirst = words.map(({ source }) => source).sort((a, b) => b.length - a.length);
  return new RegExp(`(${longestFirst.join('|')})`, 'giu');
}

/** Reads one message a passage at a time, and keeps the passage that has the most words. */
export class WordFinder<Passage extends { readonly text: string }> {
  readonly #words: readonly RegExp[];
  readonly #missing: Set<RegExp>;
  #best?: Passage;
  #bestCount = 0;

  constructor(words: readonly RegExp[]) {
    this.#words = words;
    this.#missing = new Set(words);
  }

  /** The best passage, if the message has every word somewhere. */
  get match(): Passage | undefined {
    return this.#missing.size === 0 ? this.#best : undefined;
  }

  /** The best passage so far, even if some words are missing. */
  get nearest(): Passage | undefined {
    return this.#best;
  }

  read(...passages: Passage[]): this {
    for (const passage of passages) {
      const found = this.#words.filter((word) => word.test(passage.text));
      for (const word of found) this.#missing.delete(word);
      if (found.length > this.#bestCount) [this.#best, this.#bestCount] = [passage, found.length];
    }
    return this;
  }
}

/** The text around the first match, on one line. */
export function excerptOf(text: string, words: readonly RegExp[]): string {
  const { index = 0, 0: found = '' } = anyOf(words).exec(text) ?? {};
  const start = Math.max(index - CHARS_BEFORE, 0);
  const end = index + found.length + CHARS_AFTER;
  // A cut may fall inside a character, whose half is then dropped.
  const piece = text
    .slice(start, end)
    .replace(/\p{Cs}/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return `${start > 0 ? '…' : ''}${piece}${end < text.trimEnd().length ? '…' : ''}`;
}

/** The text of a tool call or of a diff, whatever its shape: every string in it, a line each. */
export function stringsIn(...values: unknown[]): string {
  return values
    .flatMap((value) => {
      if (typeof value === 'string') return value;
      return value && typeof value === 'object'
        ? Object.values(value).map((each) => stringsIn(each))
        : [];
    })
    .filter(Boolean)
    .join('\n');
}
