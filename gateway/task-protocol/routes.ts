import { z } from 'zod';
import type { Feature, ServerInfo } from '../../src/protocol/task-api.ts';
import { HttpError } from '../errors.ts';
import { DeviceName } from '../http/schemas.ts';
import type { ZodServer } from '../http/validation.ts';
import { GATEWAY_LIMITS } from '../limits.ts';
import type { Services } from '../services.ts';
import { VERSION } from '../version.ts';
import { agentRoutes } from './agent-routes.ts';
import { attachmentRoutes } from './attachment-routes.ts';
import { changeRoutes } from './change-routes.ts';
import { conversationRoutes } from './conversation-routes.ts';
import { deviceRoutes } from './device-routes.ts';
import { fileRoutes } from './file-routes.ts';
import { pushRoutes } from './push-routes.ts';
import { taskRoutes } from './task-routes.ts';

const PairingCode = z.object({ code: z.string(), name: DeviceName.catch('') });

/** The two routes that need no token. */
export async function publicRoutes(
  server: ZodServer,
  { access, registry }: Services,
): Promise<void> {
  server.get('/info', (): ServerInfo => {
    const features: Feature[] = ['pair', 'agents', 'status', 'cancel', 'answers', 'attachments'];
    if (registry.all.some(({ roots }) => roots.length > 0)) features.push('folders');
    if (registry.all.some(({ agent }) => agent.sessions)) features.push('agent_sessions');
    features.push('conversations', 'changes', 'push', 'devices', 'steps');
    if (registry.all.some(({ agent }) => agent.editsFiles)) features.push('files', 'worktrees');
    if (registry.all.some(({ agent }) => agent.options)) features.push('options');
    return { name: 'Holdfast', version: VERSION, protocols: ['task', 'session'], features };
  });

  const config = { rateLimit: { max: GATEWAY_LIMITS.pairingsPerMinute } };
  server.post('/pair', { schema: { body: PairingCode }, config, bodyLimit: 4096 }, ({ body }) => {
    const pairing = access.pair(body.code, body.name);
    if (!pairing) throw new HttpError(403, 'bad_code', 'This code is wrong, used or expired');
    return pairing;
  });
}

/** The task protocol's routes that need a token. */
export async function guardedRoutes(server: ZodServer, services: Services): Promise<void> {
  // Clients send this content type with an empty body too, and a cancel must not fail for that.
  const parseJson = server.getDefaultJsonParser('error', 'error');
  server.addContentTypeParser('application/json', { parseAs: 'string' }, (request, body, done) =>
    parseJson(request, String(body) || '{}', done),
  );
  // A stored copy would be stale, and would outlive a delete.
  server.addHook('onRequest', async (_, reply) => void reply.header('cache-control', 'no-store'));

  server.get('/me', (request) => ({
    user: services.authenticator.requireCaller(request).user,
    gateway_id: services.store.gatewayId,
  }));
  for (const routes of [
    agentRoutes,
    taskRoutes,
    conversationRoutes,
    changeRoutes,
    fileRoutes,
    attachmentRoutes,
    pushRoutes,
    deviceRoutes,
  ]) {
    await server.register(routes, services);
  }
}
