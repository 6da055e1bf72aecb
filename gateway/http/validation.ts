import { validatorCompiler, type FastifyPluginAsyncZod } from '@fastify/type-provider-zod';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { invalidFields } from './http-errors.ts';

/** A server whose handlers take their types from their routes' zod schemas. */
export type ZodServer = Parameters<FastifyPluginAsyncZod>[0];

/** Makes Fastify check requests against zod schemas, and refuse them by naming the bad fields. */
export function validateWithZod(server: FastifyInstance): void {
  server.setValidatorCompiler(validatorCompiler);
  server.setSchemaErrorFormatter((issues) =>
    invalidFields(
      issues.map(({ instancePath, message }) => ({
        path: instancePath.slice(1).split('/'),
        message,
      })),
    ),
  );
  // Fastify validates a missing body as null, which is not what the client sent.
  server.addHook('onError', async ({ body }, _, error) => {
    if (body === undefined)
      error.message = error.message.replace(/^(body: .*)null$/, '$1undefined');
  });
}

/**
 * Finds what a route's path names, for a route with `attachValidation`. A client must hear that a
 * task or a session is gone even if its request is otherwise invalid, so that is checked first.
 */
export function findThenValidate<T>({ validationError }: FastifyRequest, find: () => T): T {
  if (validationError?.validationContext === 'params') throw validationError;
  const found = find();
  if (validationError) throw validationError;
  return found;
}
