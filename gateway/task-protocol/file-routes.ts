import { basename } from 'node:path';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { PathMatches } from '../../src/protocol/changes-api.ts';
import { PathCompletion } from '../files/completion.ts';
import { downloadHeaders } from '../http/download.ts';
import { Id, optional, Path } from '../http/schemas.ts';
import type { ZodServer } from '../http/validation.ts';
import type { Services } from '../services.ts';
import type { Conversation } from '../store/conversations.ts';
import { mediaTypeOfBytes } from '../store/media-type.ts';

const ListQuery = z.object({ path: z.string().max(4096).default('') });
const FileQuery = z.object({ path: Path });
const FolderQuery = z.object({ folder: optional(Path) });
const TypedQuery = z.object({ q: z.string().max(500).default('') });
const RemovalQuery = z.object({ discard: z.stringbool().default(false) });
const params = z.object({ id: Id });

/** The routes of the features `files` and `worktrees`. */
export async function fileRoutes(server: ZodServer, services: Services): Promise<void> {
  const { authenticator, conversations, workspaces, worktrees } = services;
  const completion = new PathCompletion();
  const conversationOf = (request: FastifyRequest<{ Params: { id: string } }>): Conversation =>
    conversations.get(authenticator.requireCaller(request).user, request.params.id);

  server.get(
    '/conversations/:id/files',
    { schema: { params, querystring: ListQuery } },
    (request) => workspaces.of(conversationOf(request)).list(request.query.path),
  );
  const fileRoute = {
    schema: { params, querystring: FileQuery },
    compress: false,
    exposeHeadRoute: false,
  } as const;
  server.get('/conversations/:id/file', fileRoute, async (request, reply) => {
    const { path } = request.query;
    // It is read whole, since a file that is being written would not match a declared length.
    const bytes = await workspaces.of(conversationOf(request)).read(path);
    return reply.headers(downloadHeaders(basename(path), mediaTypeOfBytes(bytes, ''))).send(bytes);
  });

  server.get(
    '/conversations/:id/paths',
    { schema: { params, querystring: TypedQuery } },
    async (request): Promise<PathMatches> => ({
      paths: await completion.matches(workspaces.of(conversationOf(request)), request.query.q),
    }),
  );
  server.get(
    '/agents/:id/paths',
    { schema: { params, querystring: TypedQuery.extend(FolderQuery.shape) } },
    async ({ params: { id }, query }): Promise<PathMatches> => ({
      paths: await completion.matches(workspaces.ofNew(id, query.folder), query.q),
    }),
  );
  server.get('/agents/:id/workspace', { schema: { params, querystring: FolderQuery } }, (request) =>
    workspaces.describe(request.params.id, request.query.folder),
  );

  server.get('/conversations/:id/worktree', { schema: { params } }, (request) =>
    worktrees.status(conversationOf(request)),
  );
  server.delete(
    '/conversations/:id/worktree',
    { schema: { params, querystring: RemovalQuery } },
    (request) => worktrees.remove(conversationOf(request), request.query.discard),
  );
}
