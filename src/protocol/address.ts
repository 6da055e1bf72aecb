import { exposureOf } from './cleartext.ts';
import { parseUrl } from './url.ts';

/** Where a server is. */
export interface Address {
  /** Origin and path prefix, ending in a slash. */
  readonly baseUrl: string;
  /** The pairing code, if the address was a pairing link. */
  readonly code?: string;
}

/** Reads an address as people type it, or a pairing link of either kind. Undefined if it is neither. */
export function parseAddress(input: string): Address | undefined {
  const text = input
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replaceAll('。', '.')
    .trim();
  const bare = !/^[a-z][\w+.-]*:\/\//i.test(text);
  const url = parseUrl(bare ? `http://${text}` : text);
  if (url?.protocol === 'holdfast:') {
    const target = url.searchParams.get('url') ?? '';
    const address = /^https?:/i.test(target) ? parseAddress(target) : undefined;
    return address && { ...address, code: url.searchParams.get('code') ?? undefined };
  }
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return undefined;
  if (url.hostname.includes('%')) return undefined;
  // With no scheme typed, HTTPS is assumed, except for a private address with an explicit port.
  if (bare && (exposureOf(url) === 'forbidden' || !url.port || url.port === '443'))
    url.protocol = 'https:';
  const prefix = url.pathname
    .replace(/\/(index\.html|api\/v1|message)\/*$/, '')
    .replace(/\/*$/, '/');
  return { baseUrl: url.origin + prefix, code: /^#pair=(.+)/.exec(url.hash)?.[1] };
}
