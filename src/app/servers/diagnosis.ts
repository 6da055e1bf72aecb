import { Capacitor } from '@capacitor/core';
import { exposureOf } from '../../protocol/cleartext';
import type { Cause } from './rest';

const KNOCK_MS = 3000;

/** Narrows down why an address could not be reached, where the host's own word is too vague. */
export async function diagnose(baseUrl: string, cause: Cause, online: boolean): Promise<Cause> {
  const url = new URL(baseUrl);
  const isLoopback = exposureOf(asPlainHttp(url)) === 'loopback';
  if (!online && !isLoopback) return 'offline';
  if (Capacitor.isNativePlatform()) return isLoopback && cause === 'refused' ? 'own_device' : cause;
  if (cause !== 'unreachable' || url.origin === location.origin) return cause;
  if (location.protocol === 'https:' && exposureOf(url) === 'private') return 'mixed_content';
  if (await answers(url)) return 'cross_origin';
  if (url.protocol === 'http:') return cause;
  return url.port && (await answers(asPlainHttp(url))) ? 'not_tls' : 'unreachable_https';
}

function asPlainHttp(url: URL): URL {
  return Object.assign(new URL(url), { protocol: 'http:' });
}

/** A browser hides why a call failed. A call whose answer the page cannot read needs no permission. */
function answers(baseUrl: URL): Promise<boolean> {
  const signal = AbortSignal.timeout(KNOCK_MS);
  return fetch(new URL('info', baseUrl), { mode: 'no-cors', cache: 'no-store', signal }).then(
    () => true,
    () => false,
  );
}
