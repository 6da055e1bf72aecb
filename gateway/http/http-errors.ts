import type { FastifyBaseLogger } from 'fastify';
import { z } from 'zod';
import { codeOf, HttpError } from '../errors.ts';

const SQLITE_FULL = 13;
const SQLITE_IOERR_WRITE = 778;
const NO_SPACE: unknown[] = [SQLITE_FULL, SQLITE_IOERR_WRITE, 'ENOSPC', 'EDQUOT', 'EFBIG'];

/** A 400 that names the first few fields that do not fit their schema. */
export function invalidFields(issues: { path: PropertyKey[]; message?: string }[]): HttpError {
  const causes = issues.map(({ path, message }) => `${path.join('.') || 'body'}: ${message}`);
  return new HttpError(400, 'bad_request', causes.slice(0, 5).join('; '));
}

/** Turns anything that a route or a frame threw into what the client is told. */
export function httpErrorOf(error: unknown, logger: FastifyBaseLogger): HttpError {
  if (error instanceof HttpError) return error;
  if (error instanceof z.ZodError) return invalidFields(error.issues);
  const { statusCode = 500, message = '' } = error as { statusCode?: number; message?: string };
  if (statusCode === 413) {
    return new HttpError(413, 'too_large', 'The limit is 1 MB for a message and 25 MB for a file');
  }
  if (statusCode < 500) {
    return new HttpError(statusCode, statusCode === 429 ? 'rate_limited' : 'bad_request', message);
  }
  logger.error({ err: error }, 'Request failed');
  return NO_SPACE.includes(codeOf(error))
    ? new HttpError(507, 'disk_full', 'The server’s disk is full')
    : new HttpError(
        500,
        'internal',
        'The server failed. Its log has the cause under this trace id',
      );
}
