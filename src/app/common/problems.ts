import { hasCause, ServerProblem, type Cause } from '../servers/rest';

/** Explains why a call failed, and what the user can do about it. */
export function describeCause(cause: Cause): string {
  const words = {
    dns: $localize`That name was not found. Check the address, and your VPN if it needs one.`,
    refused: $localize`The connection was refused. Check that the server is running, and its port.`,
    certificate: $localize`The server's certificate is not trusted. Install its CA on this device, or renew it.`,
    timeout: $localize`The server did not answer in time.`,
    cleartext: $localize`Plain HTTP is allowed only on a private network. Use HTTPS.`,
    unreachable: $localize`The server could not be reached. Check the address and the network. From a browser, it must also allow this page's origin.`,
    sign_in: $localize`The server wants you to sign in again.`,
    proxy_login: $localize`A proxy answered with a redirect or a login page. Check the address and the extra headers.`,
    rate_limited: $localize`Too many attempts. Wait a minute.`,
    server_error: $localize`The server answered with an error.`,
    refused_call: $localize`The server answered with an error.`,
    not_found: $localize`This is not a supported server.`,
    unsupported: $localize`This is not a supported server.`,
    bad_secret: $localize`That code or token was not accepted. A code works once, for 10 minutes.`,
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
  if (hasCause(error, 'dns', 'refused', 'timeout', 'unreachable'))
    return $localize`The server cannot be reached.`;
  const bare = error instanceof ServerProblem && !error.fromServer && !hasCause(error, 'sign_in');
  return bare && error.status && error.status >= 400
    ? describeStatus(error.status)
    : describeProblem(error);
}
