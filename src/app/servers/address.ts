import type { Address } from '../../protocol/address';

export { codeIn, parseAddress, type Address } from '../../protocol/address';

/** Removes what keyboards and clipboards add: spaces, line ends, invisible marks, full-width forms. */
export function tidy(text: string): string {
  return text.normalize('NFKC').replace(/[\s\p{Cf}]+/gu, '');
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
