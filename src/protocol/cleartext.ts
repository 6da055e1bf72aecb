/**
 * How a URL may be used. `private` is plain HTTP on a home network or a VPN, which needs the user's
 * consent, and `forbidden` is plain HTTP across the internet, or no HTTP at all.
 */
export type Exposure = 'https' | 'loopback' | 'private' | 'forbidden';

/** Names that the public DNS does not resolve to a public address. One with no dot is a search-domain name. */
const PRIVATE_NAME =
  /^[^.]+$|\.(local|localhost|localdomain|lan|home|internal|home\.arpa|ts\.net)$/;

/** Classifies a URL by who could read a token that is sent to it. */
export function exposureOf(url: URL): Exposure {
  if (url.protocol === 'https:') return 'https';
  if (url.protocol !== 'http:') return 'forbidden';

  // `URL` has already put the host in lower case, and any address in its one canonical form.
  const host = url.hostname.replace(/\.$/, '');
  if (host.startsWith('[')) return exposureOfIpv6(host.slice(1, -1));
  if (/^[\d.]+$/.test(host)) return exposureOfIpv4(host.split('.').map(Number));
  if (host === 'localhost') return 'loopback';
  return PRIVATE_NAME.test(host) ? 'private' : 'forbidden';
}

/** Whether a token may be sent to a URL, given the user's answer to the warning about plain HTTP. */
export function mayConnect(url: URL, allowCleartext: boolean): boolean {
  const exposure = exposureOf(url);
  return exposure === 'private' ? allowCleartext : exposure !== 'forbidden';
}

function exposureOfIpv4([first, second = 0]: number[]): Exposure {
  if (first === 127) return 'loopback';
  const isPrivate =
    first === 10 ||
    (first === 172 && second >= 16 && second < 32) ||
    (first === 192 && second === 168) ||
    (first === 169 && second === 254) ||
    // Carrier-grade NAT, which is where Tailscale puts its devices.
    (first === 100 && second >= 64 && second < 128);
  return isPrivate ? 'private' : 'forbidden';
}

function exposureOfIpv6(address: string): Exposure {
  if (address === '::1') return 'loopback';
  const mapped = /^::ffff:(\w+):\w+$/.exec(address)?.[1];
  if (mapped) {
    const high = parseInt(mapped, 16);
    return exposureOfIpv4([high >> 8, high & 0xff]);
  }
  // Unique local (fc00::/7) and link-local (fe80::/10).
  return /^(f[cd]\w\w|fe[89ab]\w):/.test(address) ? 'private' : 'forbidden';
}
