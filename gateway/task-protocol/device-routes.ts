import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Invitation, PairedDevice } from '../../src/protocol/device-api.ts';
import { HttpError } from '../errors.ts';
import { DeviceName, Id } from '../http/schemas.ts';
import type { ZodServer } from '../http/validation.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import { reachOf } from '../reach.ts';
import type { Services } from '../services.ts';
import { CODE_LIFE_MS } from '../store/access.ts';

const params = z.object({ id: Id });
const Renaming = z.object({ name: DeviceName.pipe(z.string().min(1, 'must not be blank')) });

/** The routes of the feature `devices`. The id `current` names the device that calls. */
export async function deviceRoutes(server: ZodServer, services: Services): Promise<void> {
  const { authenticator, access } = services;

  /** Another user's device is refused as if it did not exist. */
  const idOf = (request: FastifyRequest<{ Params: { id: string } }>): string => {
    const caller = authenticator.requireCaller(request);
    const id = request.params.id === 'current' ? caller.id : request.params.id;
    if (access.devices(caller.user).some((device) => device.id === id)) return id;
    throw new HttpError(404, 'unknown_device', 'You have no such device');
  };

  server.get('/devices', (request): PairedDevice[] => {
    const caller = authenticator.requireCaller(request);
    return access.devices(caller.user).map(({ id, name, createdAt, lastUsedAt }) => ({
      id,
      name,
      created_at: createdAt,
      last_used_at: lastUsedAt ?? undefined,
      current: id === caller.id,
    }));
  });

  server.patch('/devices/:id', { schema: { params, body: Renaming } }, (request) => {
    access.rename(idOf(request), request.body.name);
    return {};
  });

  server.delete('/devices/:id', { schema: { params } }, (request) => {
    access.revoke(idOf(request));
    return {};
  });

  const config = { rateLimit: { max: GATEWAY_LIMITS.pairingsPerMinute } };
  server.post('/pairing-codes', { config }, (request): Invitation => {
    const { user, id } = authenticator.requireCaller(request);
    const { addresses = [] } = access.address ? reachOf(access.address) : {};
    return {
      code: access.newCode(user, id),
      expires_in: CODE_LIFE_MS / 1000,
      addresses: addresses.map(({ url }) => url),
    };
  });
}
