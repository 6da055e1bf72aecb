import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { renderUnicodeCompact } from 'uqr';
import { SetupError } from '../errors.ts';
import { reachOf, type Reach } from '../reach.ts';
import { Access, type DeviceRecord } from '../store/access.ts';
import { Database } from '../store/database.ts';

const LISTEN_ON_LAN = '  On the same Wi-Fi: start it again with --host 0.0.0.0';
const PUT_HTTPS_IN_FRONT =
  '  From anywhere: put HTTPS in front of it, as `tailscale serve` does, and name that address with --url';
const ADVICE: Record<NonNullable<Reach['obstacle']>, string[]> = {
  loopback: ['its address works on this computer only.', LISTEN_ON_LAN, PUT_HTTPS_IN_FRONT],
  no_network: ['this computer is on no network.', '  Join one, and then run: holdfast pair'],
  public_http: ['the app will not use plain HTTP across the internet.', PUT_HTTPS_IN_FRONT],
};
const VIA = { network: 'On the same network', vpn: 'Over your VPN' };
const CONTAINER_MARKS = ['/.dockerenv', '/run/.containerenv', '/run/WSL'];

/** Prints a fresh pairing link for each address that a phone can reach, or else what to do. */
export function printPairingLink(access: Access, user: string, address = access.address): void {
  if (!address)
    throw new SetupError('The gateway has not listened yet. Name its address with --url.');
  const { addresses, local, obstacle } = reachOf(address);
  const code = access.newCode(user);
  const linkTo = (url: string): string => `${url}#pair=${code}`;
  const [first, ...others] = addresses;
  const link = linkTo(first?.url ?? local);
  const lines = [
    ...(first ? ['', renderUnicodeCompact(link, { border: 2 })] : []),
    '',
    'Open this link to pair. It works once, for 10 minutes:',
    link,
    ...others.map(({ url, via = 'network' }) => `${VIA[via]}, also: ${linkTo(url)}`),
    ...(first?.via ? [`On this computer: ${linkTo(local)}`, '', conditionOf(first.via)] : []),
    ...(obstacle ? ['', `No phone can reach the gateway yet: ${ADVICE[obstacle].join('\n')}`] : []),
    '',
  ];
  console.log(lines.join('\n'));
}

function conditionOf(via: keyof typeof VIA): string {
  if (CONTAINER_MARKS.some(existsSync))
    return 'This is a container or WSL, whose own address a phone seldom reaches. Publish the port, and name the host’s address with --url.';
  const place = via === 'vpn' ? 'your VPN' : 'the same network';
  return `The phone must be on ${place}, and a firewall here must let its port in.`;
}

function withAccess(data: string, work: (access: Access) => void): void {
  if (!existsSync(join(data, 'gateway.db'))) {
    throw new SetupError(
      `No gateway has run in ${data}. Start one, or name its folder with --data.`,
    );
  }
  const db = new Database(data);
  try {
    work(new Access(db));
  } finally {
    db.close();
  }
}

export function pair({ data, user, url }: { data: string; user: string; url?: string }): void {
  withAccess(data, (access) => printPairingLink(access, user, url));
}

export function devices({ data, revoke }: { data: string; revoke?: string }): void {
  withAccess(data, (access) => {
    if (revoke !== undefined) {
      if (!access.revoke(revoke.trim().toLowerCase()))
        throw new SetupError(`No device has the id ${revoke}.`);
      return console.log(`Revoked ${revoke}.`);
    }
    console.log(access.devices().map(lineOf).join('\n') || 'No device is paired.');
  });
}

function lineOf({ id, name, user, createdAt, lastUsedAt }: DeviceRecord): string {
  const paired = `paired ${new Date(createdAt).toISOString()}`;
  const used = `last used ${lastUsedAt ? new Date(lastUsedAt).toISOString() : 'unknown'}`;
  return [id, name || 'Unnamed device', paired, used, user].join('  ');
}
