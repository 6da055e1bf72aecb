import { z } from 'zod';
import { HttpError, messageOf } from '../errors.ts';
import { Id, optional, Path } from '../http/schemas.ts';
import type { ZodServer } from '../http/validation.ts';
import type { Services } from '../services.ts';

const FolderQuery = z.object({ path: optional(Path) });
const OptionsQuery = z.object({ folder: optional(Path) });
const params = z.object({ id: Id });

/** The routes that describe the gateway's agents. */
export async function agentRoutes(server: ZodServer, services: Services): Promise<void> {
  const { authenticator, registry, store, options } = services;
  server.get('/agents', () => registry.list());
  server.get('/agents/:id/folders', { schema: { params, querystring: FolderQuery } }, (request) =>
    registry.listFolders(request.params.id, request.query.path),
  );
  server.get('/agents/:id/options', { schema: { params, querystring: OptionsQuery } }, (request) =>
    options.get(request.params.id, request.query.folder),
  );
  server.get('/agents/:id/sessions', { schema: { params } }, async (request) => {
    const { user } = authenticator.requireCaller(request);
    const agent = registry.get(request.params.id).id;
    const sessions = await registry.listSessions(agent).catch((error: unknown) => {
      throw new HttpError(424, 'agent_failed', messageOf(error));
    });
    return sessions.filter(({ id }) => store.agentSessions.belongsTo(user, agent, id));
  });
}
