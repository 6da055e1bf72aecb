import type { Server } from '../storage/records';
import type { HostState } from '../stream-host/host-state';

/** How a server is doing, as far as the host has had reason to find out. */
export function serverStatus(
  { id, signedOut, protocol }: Server,
  { online, accounts }: HostState,
): string {
  const account = accounts[id];
  const links = Object.values(account?.requests ?? {}).map(({ kind }) => kind);
  if (signedOut) return $localize`Signed out`;
  if (account?.needsSignIn) return $localize`Sign in again to continue`;
  if (!online) return $localize`Waiting for a network.`;
  const away =
    protocol === 'session'
      ? account?.socket !== 'open'
      : links.includes('lost') || links.includes('reconnecting');
  if (away) return $localize`Reconnecting…`;
  return protocol === 'session' || links.includes('live')
    ? $localize`Connected`
    : $localize`Signed in`;
}
