import { hasCause, ServerProblem, type Cause } from '../servers/rest';

/** Explains why a call failed, and what the user can do about it. */
export function describeCause(cause: Cause): string {
  const notOurs = $localize`This is not a supported server. Check the port and the path against the link that your gateway prints.`;
  const words = {
    dns: $localize`That name was not found. Check the address, and your VPN if it needs one.`,
    refused: $localize`The connection was refused. Check that the server is running, and its port.`,
    certificate: $localize`The server's certificate is not trusted. Install its CA on this device, or renew it.`,
    not_tls: $localize`That port does not speak HTTPS. Begin the address with http:// instead.`,
    timeout: $localize`The server did not answer in time. Check that its computer is awake and on your network, and that no firewall is in the way.`,
    cleartext: $localize`Plain HTTP is allowed only on a private network. Use HTTPS.`,
    unreachable: $localize`The server could not be reached. Check that it is running, that the address is right, and that this device is on its network.`,
    unreachable_https: $localize`The server could not be reached. Open its address in a new tab, where the browser says whether the name, the connection or the certificate is at fault.`,
    offline: $localize`This device has no network. Connect it, and try again.`,
    own_device: $localize`That address means this phone itself. Use the one that the gateway prints when it runs with --host 0.0.0.0.`,
    mixed_content: $localize`A page on HTTPS may not call plain HTTP. Open the server's own address in the browser, or use the Android app.`,
    cross_origin: $localize`Something answers there, but does not let this page call it. Open that address in the browser instead, or start the gateway with --allow-origin ${location.origin}:origin:`,
    bad_gateway: $localize`A proxy answered, but the server behind it did not. Check that the gateway is running.`,
    sign_in: $localize`The server wants you to sign in again.`,
    proxy_login: $localize`A proxy answered with a redirect or a login page. If it wants a key, enter that under “Extra headers”. Otherwise let this address past its login.`,
    rate_limited: $localize`Too many attempts. Wait a minute.`,
    server_error: $localize`The server answered with an error.`,
    refused_call: $localize`The server answered with an error.`,
    not_found: notOurs,
    unsupported: notOurs,
    bad_secret: $localize`That code or token was not accepted. A code works once, for 10 minutes. For a new one, choose “Add a device” in a paired device's Settings, or run “holdfast pair” on the server.`,
    wrong_password: $localize`Wrong user name or password.`,
  };
  return words[cause];
}

/** Describes an HTTP error that came with no explanation. */
export function describeStatus(status: number): string {
  return $localize`The server, or a proxy in front of it, answered with HTTP ${status}:status:.`;
}

export function describeProblem(error: unknown): string {
  if (!(error instanceof ServerProblem))
    return $localize`Could not save. Check that this device has free space.`;
  const { reason, status, fromServer, detail } = error;
  if (reason === 'refused_call' && status && (!fromServer || status === 403)) {
    const next = $localize`Check the address, the token and the extra headers.`;
    return [$localize`Refused.`, describeStatus(status), fromServer && detail, next]
      .filter(Boolean)
      .join(' ');
  }
  const hasDetail = reason === 'server_error' || reason === 'refused_call';
  return [describeCause(reason), hasDetail && detail].filter(Boolean).join(' ');
}

/** Whether the server has said that it no longer has something. A proxy's bare status says nothing. */
export function isGone(error: unknown): boolean {
  if (!(error instanceof ServerProblem)) return false;
  const { reason, status, fromServer } = error;
  return (reason === 'not_found' || status === 410) && (fromServer || status === undefined);
}

/** Says briefly why something could not be fetched from a server that has worked before. */
export function describeFetchProblem(error: unknown): string {
  if (hasCause(error, 'dns', 'refused', 'timeout', 'unreachable', 'offline'))
    return $localize`The server cannot be reached.`;
  const bare = error instanceof ServerProblem && !error.fromServer && !hasCause(error, 'sign_in');
  return bare && error.status && error.status >= 400
    ? describeStatus(error.status)
    : describeProblem(error);
}
