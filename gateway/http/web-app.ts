import { relative, sep } from 'node:path';
import files from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { isHashed } from '../../src/protocol/hashed-file.ts';

/**
 * Serves the web build in `root`, from the copies that the build has compressed. A browser keeps a
 * hashed file for good, and asks each time whether any other, such as `index.html`, has changed.
 */
export async function serveWebApp(server: FastifyInstance, root: string): Promise<void> {
  await server.register(files, {
    root,
    logLevel: 'warn',
    preCompressed: true,
    setHeaders(reply, path) {
      const hashed = isHashed(relative(root, path).replaceAll(sep, '/'));
      reply.header('cache-control', hashed ? 'public, max-age=31536000, immutable' : 'no-cache');
    },
  });
}
