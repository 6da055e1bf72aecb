import { generateRequestDetails, type VapidKeys } from 'web-push';
import type { PushMessage } from '../../src/protocol/push-api.ts';
import { messageOf } from '../errors.ts';
import type { Subscription } from '../store/pushes.ts';

/** Apple's service insists on a contact. One in a reserved domain tells it nothing about the user. */
const CONTACT = 'mailto:holdfast@example.com';
const TIMEOUT_MS = 20_000;

/** How long a push is worth delivering, by the gateway and then by the push service. */
export const PUSH_LIFE_MS = 86_400_000;

/** What a push service made of one push. */
export type Delivery =
  | { readonly kind: 'accepted' }
  /** The subscription has ended. */
  | { readonly kind: 'gone'; readonly cause: string }
  /** It will never take this push, though it may take the next. */
  | { readonly kind: 'refused'; readonly cause: string }
  | { readonly kind: 'failed'; readonly cause: string; readonly retryAfterMs?: number };

/** Encrypts and signs a message (RFC 8291 and 8292), and hands it to the push service. */
export async function sendPush(
  { endpoint, p256dh, auth }: Subscription,
  message: PushMessage,
  keys: VapidKeys,
  closed: AbortSignal,
): Promise<Delivery> {
  try {
    const { headers, body } = generateRequestDetails(
      { endpoint, keys: { p256dh, auth } },
      JSON.stringify(message),
      { vapidDetails: { subject: CONTACT, ...keys }, TTL: PUSH_LIFE_MS / 1000, urgency: 'high' },
    );
    const signal = AbortSignal.any([closed, AbortSignal.timeout(TIMEOUT_MS)]);
    const request = { method: 'POST', headers, body, signal, redirect: 'manual' } as const;
    const response = await fetch(endpoint, request);
    await response.body?.cancel();
    return deliveryOf(response);
  } catch (error) {
    return { kind: 'failed', cause: messageOf(error) };
  }
}

function deliveryOf({ ok, status, headers }: Response): Delivery {
  const cause = `HTTP ${status}`;
  if (ok) return { kind: 'accepted' };
  if (status === 404 || status === 410) return { kind: 'gone', cause };
  if (status === 400 || status === 413) return { kind: 'refused', cause };
  const after = headers.get('retry-after') ?? '';
  const retryAfterMs = /^\d+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
  return { kind: 'failed', cause, retryAfterMs: retryAfterMs || undefined };
}
