import { ServerProblem, type Cause } from '../servers/rest';

/** A cause in words that say what to do about it. */
export function describeCause(cause: Cause): string {
  switch (cause) {
    case 'dns':
      return $localize`That name was not found. Check the address, and your VPN if it needs one.`;
    case 'refused':
      return $localize`The connection was refused. Check that the server is running, and its port.`;
    case 'certificate':
      return $localize`The server's certificate is not trusted. Install its CA on this device, or renew it.`;
    case 'timeout':
      return $localize`The server did not answer in time.`;
    case 'cleartext':
      return $localize`Plain HTTP is allowed only on a private network. Use HTTPS.`;
    case 'unreachable':
      return $localize`The server could not be reached. Check the address and the network. From a browser, it must also allow this page's origin.`;
    case 'sign_in':
      return $localize`The server wants you to sign in again.`;
    case 'proxy_login':
      return $localize`A proxy answered with a redirect or a login page. Check the address and the extra headers.`;
    case 'rate_limited':
      return $localize`Too many attempts. Wait a minute.`;
    case 'server_error':
    case 'refused_call':
      return $localize`The server answered with an error.`;
    case 'not_found':
    case 'unsupported':
      return $localize`This is not a supported server.`;
    case 'bad_secret':
      return $localize`That code or token was not accepted. A code works once, for 10 minutes.`;
    case 'wrong_password':
      return $localize`Wrong user name or password.`;
  }
}

/** Words for an answer that was only a status. */
export function describeStatus(status: number): string {
  return $localize`The server, or a proxy in front of it, answered with HTTP ${status}:status:.`;
}

export function describeProblem(error: unknown): string {
  if (!(error instanceof ServerProblem))
    return $localize`Could not save. Check that this device has free space.`;
  const { reason, status, own, detail } = error;
  if (reason === 'refused_call' && status && (!own || status === 403)) {
    const next = $localize`Check the address, the token and the extra headers.`;
    return [$localize`Refused.`, describeStatus(status), own && detail, next]
      .filter(Boolean)
      .join(' ');
  }
  const told = reason === 'server_error' || reason === 'refused_call';
  return [describeCause(reason), told && detail].filter(Boolean).join(' ');
}
