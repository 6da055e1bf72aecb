import { exposureOf } from '../../protocol/cleartext';

/** Where a server is. */
export interface Address {
  /** Origin and path prefix, ending in a slash. */
  readonly baseUrl: string;
  /** The pairing code, if the address was a pairing link. */
  readonly code?: string;
}

/** Removes what keyboards and clipboards add: spaces, line ends, invisible marks, full-width forms. */
export function tidy(text: string): string {
  return text.normalize('NFKC').replace(/[\s\p{Cf}]+/gu, '');
}

/** Reads an address as people type it, or a pairing link of either kind. Undefined if it is neither. */
export function parseAddress(input: string): Address | undefined {
  const text = input
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replaceAll('。', '.')
    .trim();
  const bare = !/^[a-z][\w+.-]*:\/\//i.test(text);
  const url = URL.parse(bare ? `http://${text}` : text);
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

/** The link that opens the Android app with this server and code filled in. */
export function appLink({ baseUrl, code = '' }: Address): string {
  return `holdfast://pair?${new URLSearchParams({ url: baseUrl, code })}`;
}

/** Reads `Name: value` lines. It returns the first line that is not a header, if there is one. */
export function parseHeaders(
  text: string,
): { headers: Record<string, string> } | { badLine: string } {
  const entries: [string, string][] = [];
  for (const line of text.replace(/\p{Cf}/gu, '').split(/[\r\n]+/)) {
    const [, name, value] = /^([\w!#$%&'*+.^`|~-]+)\s*[:：]\s*([ -~]*)$/.exec(line.trim()) ?? [];
    if (name && value !== undefined && !/^(authorization|host|content-\w+)$/i.test(name))
      entries.push([name, value]);
    else if (line.trim()) return { badLine: line.trim() };
  }
  return { headers: Object.fromEntries(entries) };
}

export function formatHeaders(headers: Readonly<Record<string, string>>): string {
  return Object.entries(headers)
    .map(([name, value]) => `${name}: ${value}`)
    .join('\n');
}
