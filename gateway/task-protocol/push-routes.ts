import { encrypt } from 'web-push';
import { z } from 'zod';
import type { PushAddress, PushKey } from '../../src/protocol/push-api.ts';
import { HttpError } from '../errors.ts';
import type { ZodServer } from '../http/validation.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import type { Services } from '../services.ts';

const Key = z
  .string()
  .max(200)
  .transform((text) => Buffer.from(text, 'base64url').toString('base64url'));

const Address = z.object({
  endpoint: z.string().trim().max(4096),
  keys: z
    .object({ p256dh: Key, auth: Key })
    .refine(canEncrypt, 'must be a P-256 public key and a secret of 16 bytes, in base64url'),
});

function canEncrypt({ p256dh, auth }: PushAddress['keys']): boolean {
  try {
    encrypt(p256dh, auth, 'test', 'aes128gcm');
    return true;
  } catch {
    return false;
  }
}

/** The routes by which a device has results and asks pushed to it. */
export async function pushRoutes(server: ZodServer, services: Services): Promise<void> {
  const { authenticator, store, pusher } = services;

  server.get('/push', (): PushKey => ({ public_key: pusher.keys.publicKey }));

  server.put('/push', { schema: { body: Address } }, (request) => {
    const { endpoint, keys } = request.body;
    if (!pusher.accepts(endpoint)) {
      const cause = 'This is not a push service that the gateway knows.';
      throw new HttpError(400, 'bad_push_endpoint', `${cause} Add it with --push-origin.`);
    }
    const { user, tokenHash } = authenticator.requireCaller(request);
    store.pushes.subscribe(tokenHash, user, { endpoint: new URL(endpoint).href, keys });
    pusher.wake();
    return {};
  });

  server.delete('/push', (request) => {
    store.pushes.unsubscribe(authenticator.requireCaller(request).tokenHash);
    return {};
  });

  const config = { rateLimit: { max: GATEWAY_LIMITS.testPushesPerMinute } };
  server.post('/push/test', { config }, async (request) => {
    const subscription = store.pushes.subscriptionOf(
      authenticator.requireCaller(request).tokenHash,
    );
    if (!subscription) throw new HttpError(409, 'not_subscribed', 'This device has push off');
    const delivery = await pusher.send(subscription, { type: 'test' });
    if (delivery.kind === 'accepted') return {};
    const code = delivery.kind === 'gone' ? 'not_subscribed' : 'push_failed';
    throw new HttpError(424, code, `The push service did not take the push: ${delivery.cause}`);
  });
}
