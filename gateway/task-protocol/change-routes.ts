import { basename } from 'node:path';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { UndoList } from '../../src/protocol/changes-api.ts';
import { hunkPage, listPage, sideBytes, sideLines } from '../changes/change-pages.ts';
import type { ChangeSet } from '../changes/change-sets.ts';
import { downloadHeaders } from '../http/download.ts';
import { Id, optional, Path } from '../http/schemas.ts';
import type { ZodServer } from '../http/validation.ts';
import type { Services } from '../services.ts';
import type { Conversation } from '../store/conversations.ts';
import { mediaTypeOfBytes } from '../store/media-type.ts';

type ById = FastifyRequest<{ Params: { id: string } }>;

const Whole = z.coerce.number().int();
const ListQuery = z.object({ from: Whole.min(0).default(0) });
const FileQuery = z.object({ path: Path, version: z.string().optional() });
const HunkQuery = FileQuery.extend({
  cursor: z
    .string()
    .regex(/^\d{1,12}(\.\d{1,12}){2}$/, 'is not a cursor')
    .optional(),
});
const SideQuery = FileQuery.extend({ side: z.enum(['old', 'new']) });
const LinesQuery = SideQuery.extend({
  from: Whole.min(1).default(1),
  count: Whole.min(0).max(1000).default(1000),
});
const Target = z.union([
  z.object({ undo_id: Id, path: optional(Path) }),
  z.object({ task_id: Id, path: optional(Path) }),
]);
const UndoBody = z.intersection(Target, z.object({ request_id: Id }));
const params = z.object({ id: Id });

/** The routes of the feature `changes`. */
export async function changeRoutes(server: ZodServer, services: Services): Promise<void> {
  const { authenticator, tasks, conversations, changeSets, undos, store } = services;
  const userOf = (request: ById): string => authenticator.requireCaller(request).user;
  const conversationOf = (request: ById): Conversation =>
    conversations.get(userOf(request), request.params.id);

  readingRoutes(server, '/tasks/:id/changes', (request) =>
    changeSets.ofTask(tasks.get(userOf(request), request.params.id)),
  );
  readingRoutes(server, '/conversations/:id/changes', (request) =>
    changeSets.ofConversation(conversationOf(request).id),
  );

  server.get('/conversations/:id/undos', { schema: { params } }, (request): UndoList => ({
    undos: store.undos.inConversation(conversationOf(request).id).map(({ undo }) => undo),
  }));
  server.post('/conversations/:id/undos/preview', { schema: { params, body: Target } }, (request) =>
    undos.preview(conversationOf(request), request.body),
  );
  server.post('/conversations/:id/undos', { schema: { params, body: UndoBody } }, (request) =>
    undos.undo(conversationOf(request), request.body.request_id, request.body),
  );
}

function readingRoutes(
  server: ZodServer,
  base: string,
  setOf: (request: ById) => Promise<ChangeSet>,
): void {
  server.get(base, { schema: { params, querystring: ListQuery } }, async (request) =>
    listPage(await setOf(request), request.query.from),
  );
  server.get(`${base}/hunks`, { schema: { params, querystring: HunkQuery } }, async (request) =>
    hunkPage(await setOf(request), request.query),
  );
  server.get(`${base}/lines`, { schema: { params, querystring: LinesQuery } }, async (request) =>
    sideLines(await setOf(request), request.query),
  );
  const fileRoute = { schema: { params, querystring: SideQuery }, compress: false } as const;
  server.get(`${base}/file`, fileRoute, async (request, reply) => {
    const bytes = await sideBytes(await setOf(request), request.query);
    const headers = downloadHeaders(basename(request.query.path), mediaTypeOfBytes(bytes, ''));
    return reply.headers(headers).send(bytes);
  });
}
