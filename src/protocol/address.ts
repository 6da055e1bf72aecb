import { exposureOf } from './cleartext.ts';
import { parseUrl } from './url.ts';

/** Where a server is. */
export interface Address {
  /** Origin and path prefix, ending in a slash. */
  readonly baseUrl: string;
  /** The pairing code, if the address was a pairing link. */
  readonly code?: string;
}

/** `#pair=CODE` in any case, also as a router leaves it in the address bar. */
const PAIRING = /#\/?pair(?:=|%3d)(.+)/i;
/** A link among other words. */
const LINK = /(?:https?|holdfast):\/\/[^\s<>"]+/i;
/** What a sentence may put after a link. */
const PUNCTUATION = /[.,;:!?)\]'"’”]+$/;

/** A pairing code, without what a keyboard or a sentence has put around it. */
export function codeIn(text: string): string {
  return normalized(text).replace(/\s+/g, '').replace(PUNCTUATION, '');
}

function normalized(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replaceAll('。', '.')
    .trim();
}

/** The one address in a text: a pairing link wherever it stands, or else all of the text. */
function addressIn(input: string): string {
  const written = normalized(input);
  const link = LINK.exec(written)?.[0] ?? '';
  const text = /pair[=%?]/i.test(link)
    ? link
    : written.replace(/\s*:\s*/g, ':').replace(/[.,]+$/, '');
  // A path is case-sensitive, so only one that lost its case altogether is put in lower case.
  return /^HTTP|#PAIR/.test(text) && !/\p{Ll}/u.test(text) ? text.toLowerCase() : text;
}

/** Reads an address as people type it, or a pairing link of either kind. Undefined if it is neither. */
export function parseAddress(input: string): Address | undefined {
  const text = addressIn(input);
  const bare = !/^[a-z][\w+.-]*:\/\//i.test(text);
  const url = parseUrl(bare ? `http://${text}` : text);
  if (url?.protocol === 'holdfast:') {
    const target = url.searchParams.get('url') ?? '';
    const address = /^https?:/i.test(target) ? parseAddress(target) : undefined;
    const code = url.searchParams.get('code');
    return address && { ...address, code: code ? codeIn(code) : undefined };
  }
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return undefined;
  if (url.hostname.includes('%')) return undefined;
  // With no scheme typed, HTTPS is assumed, except for a private address with an explicit port.
  if (bare && (exposureOf(url) === 'forbidden' || !url.port || url.port === '443'))
    url.protocol = 'https:';
  const prefix = url.pathname
    .replace(/\/(index\.html|api\/v1|message)\/*$/, '')
    .replace(/\/*$/, '/');
  const code = PAIRING.exec(url.hash)?.[1];
  return { baseUrl: url.origin + prefix, code: code && codeIn(code) };
}
