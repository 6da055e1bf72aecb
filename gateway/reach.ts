import { networkInterfaces, type NetworkInterfaceInfo } from 'node:os';
import { exposureOf } from '../src/protocol/cleartext.ts';

/** The bridges of containers and virtual machines, which lead nowhere outside this computer. */
const VIRTUAL = /^(docker|br-|veth|virbr|vmnet|vboxnet|lx[cd]br|cni|podman|flannel|bridge\d{3})/;
const VPN = /^(tailscale|wg|u?tun|zt)/;
const WILDCARDS = ['0.0.0.0', '[::]'];

export interface PhoneAddress {
  readonly url: string;
  /** What a phone must be connected to. It is unknown for an address that the user has named. */
  readonly via?: 'network' | 'vpn';
}

/** How other devices can get to a gateway. */
export interface Reach {
  /** The likeliest comes first. */
  readonly addresses: readonly PhoneAddress[];
  /** The address for a browser on this computer. */
  readonly local: string;
  /** Why there are no addresses. */
  readonly obstacle?: 'loopback' | 'no_network' | 'public_http';
}

type Interfaces = NodeJS.Dict<Pick<NetworkInterfaceInfo, 'address' | 'family' | 'internal'>[]>;

/** `address` is what `--url` says, or where the gateway listens, which may be a wildcard. */
export function reachOf(address: string, interfaces: Interfaces = networkInterfaces()): Reach {
  const at = (hostname: string): string => Object.assign(new URL(address), { hostname }).href;
  const { hostname } = new URL(address);
  const everywhere = WILDCARDS.includes(hostname);
  const local = everywhere ? at('127.0.0.1') : address;
  if (exposureOf(new URL(`http://${hostname}`)) === 'loopback')
    return { addresses: [], local, obstacle: 'loopback' };

  const candidates: PhoneAddress[] = everywhere
    ? outwardAddresses(interfaces).map(({ ip, via }) => ({ url: at(ip), via }))
    : [{ url: address }];
  const addresses = candidates.filter(({ url }) => exposureOf(new URL(url)) !== 'forbidden');
  if (addresses.length > 0) return { addresses, local };
  return { addresses, local, obstacle: candidates.length > 0 ? 'public_http' : 'no_network' };
}

/** A link-local address means that the interface found no network. */
function outwardAddresses(interfaces: Interfaces): { ip: string; via: PhoneAddress['via'] }[] {
  return Object.entries(interfaces)
    .filter(([name]) => !VIRTUAL.test(name))
    .sort(([a], [b]) => Number(VPN.test(a)) - Number(VPN.test(b)))
    .flatMap(([name, all = []]) =>
      all
        .filter(({ family, internal }) => family === 'IPv4' && !internal)
        .filter(({ address }) => !address.startsWith('169.254.'))
        .map(({ address }) => ({ ip: address, via: VPN.test(name) ? 'vpn' : 'network' }) as const),
    );
}
