import { open } from 'node:fs/promises';
import { z } from 'zod';
import { LIMITS } from '../../src/protocol/task-api.ts';
import { HttpError } from '../errors.ts';
import { downloadHeaders } from '../http/download.ts';
import { limitedBody } from '../http/limited-body.ts';
import { Id } from '../http/schemas.ts';
import type { ZodServer } from '../http/validation.ts';
import type { Services } from '../services.ts';

const ANY_TYPE = 'application/octet-stream';

const UploadQuery = z.object({ name: z.string().max(1000).default('file') });
const params = z.object({ id: Id });

/** These routes have a scope of their own that parses no body, so that a file goes straight to disk. */
export async function attachmentRoutes(
  server: ZodServer,
  { authenticator, store }: Services,
): Promise<void> {
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', (_request, _body, done) => done(null));

  const schema = { params, querystring: UploadQuery };
  server.put('/attachments/:id', { schema }, async (request, reply) => {
    const { id } = request.params;
    const declared = request.headers['content-type']?.replace(/;.*/, '').trim().toLowerCase();
    const bytes = limitedBody(request.raw, LIMITS.attachmentBytes);
    const caller = authenticator.requireCaller(request);
    const stopWatching = authenticator.onRevoked(caller, () => request.raw.destroy());
    reply.raw.on('close', stopWatching);
    await store.attachments.put(caller.user, id, request.query.name, declared || ANY_TYPE, bytes);
    return { id };
  });

  server.get(
    '/attachments/:id',
    { schema: { params }, compress: false },
    async (request, reply) => {
      const caller = authenticator.requireCaller(request);
      const { id } = request.params;
      if (!store.attachments.describe(caller.user, id)) {
        throw new HttpError(404, 'unknown_attachment', 'The server does not know this file');
      }
      const file = store.attachments.get(caller.user, id);
      const stopWatching = authenticator.onRevoked(caller, () => reply.raw.destroy());
      reply.raw.on('close', stopWatching);
      // A restored backup of the database may name files that are gone.
      const handle = file && (await open(file.path).catch(() => undefined));
      if (!file || !handle) throw new HttpError(410, 'expired', 'This file has expired');
      return reply
        .headers({ ...downloadHeaders(file.name, file.type), 'content-length': file.size })
        .send(handle.createReadStream());
    },
  );
}
