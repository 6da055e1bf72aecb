import * as z from 'zod/mini';
import { decodeJson } from '../../src/protocol/lenient.ts';
import { titleOf } from '../../src/protocol/title.ts';

const WORDS_CHARS = 500;
/** Where servers put the words of an error, best first. */
const WORD_KEYS = [
  'error',
  'message',
  'detail',
  'details',
  'msg',
  'errors',
  'title',
  'reason',
  'code',
  'type',
];
/** From the first tag of a web page to the end. A model's own tokens, such as `<image>`, stay. */
const HTML =
  /^\s*<.*|[\s:-]{0,9}<(?:[!?]|\/?(?:html|head|body|title|meta|link|script|style|center|div|span|pre|h\d|hr|br|img|[abp])\b).*/is;

/** What an untrusted error says, as one short line of plain text without the API key. */
export function errorTextOf(value: unknown, key = ''): string {
  const words = wordsOf(value);
  // A key of a letter or two is a placeholder, and would match ordinary words.
  return titleOf(key.length > 3 ? words.replaceAll(key, '[key]') : words, WORDS_CHARS);
}

/** The words of an error, however deeply servers and their proxies have wrapped them. */
function wordsOf(value: unknown): string {
  if (typeof value === 'number') return String(value);
  if (typeof value === 'string') {
    const inner = /^\s*[[{]/.test(value) ? decodeJson(z.unknown(), value) : undefined;
    if (inner) return wordsOf(inner);
    // An agent may quote its model server's whole answer at the end of a sentence.
    const quote = value.indexOf('{"');
    const quoted = quote > 0 && wordsOf(decodeJson(z.unknown(), value.slice(quote)));
    return (quoted ? value.slice(0, quote) + quoted : value).replace(HTML, '');
  }
  if (Array.isArray(value)) return [...new Set(value.map(wordsOf))].filter(Boolean).join('; ');
  if (typeof value !== 'object' || !value) return '';
  const fields = value as Record<string, unknown> & { metadata?: { raw?: unknown } };
  const words = WORD_KEYS.map((key) => wordsOf(fields[key])).find(Boolean);
  // OpenRouter keeps the provider's own error apart.
  return [words, wordsOf(fields.metadata?.raw)].filter(Boolean).join(': ');
}
