import { randomUUID } from 'node:crypto';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import {
  LONGEST_WAIT_SECONDS,
  type ConversationPage,
} from '../../src/protocol/conversation-api.ts';
import { QUERY_CHARS } from '../../src/protocol/word-search.ts';
import { HttpError } from '../errors.ts';
import { Id, optional, Settings } from '../http/schemas.ts';
import { findThenValidate, type ZodServer } from '../http/validation.ts';
import type { Services } from '../services.ts';
import type { Device } from '../store/access.ts';
import type { Conversation } from '../store/conversations.ts';
import { Search } from './search.ts';
import { stepsOf } from './steps.ts';
import { taskPage } from './task-pages.ts';

const LIST_ROWS = 500;

const Whole = z.coerce.number().int();
const ListQuery = z.object({
  since: Whole.min(0).default(0),
  wait: z.coerce.number().min(0).default(0),
  epoch: z.string().optional(),
});
const PageQuery = z
  .object({
    since: Whole.min(0).optional(),
    before: Whole.optional(),
    open: z.stringbool().optional(),
  })
  .refine(({ since, before }) => since === undefined || before === undefined, {
    path: ['before'],
    error: 'cannot be used with since',
  });
const SearchQuery = z.object({
  q: z.string().max(QUERY_CHARS),
  cursor: z
    .string()
    .regex(/^-?\d{1,15}:\d{1,15}$/, 'must be the next of an earlier answer')
    .transform((text) => text.split(':').map(Number))
    .transform(([position = 0, seq = 0]) => ({ position, seq }))
    .optional(),
});
const Offer = z.object({
  title: optional(z.string()),
  pinned: optional(z.boolean()),
  archived: optional(z.boolean()),
});
const Change = Offer.extend({
  read_rev: optional(z.int().min(0)),
  settings: optional(Settings),
  offer: optional(Offer),
});
const params = z.object({ id: Id });

/** The routes of the feature `conversations`. */
export async function conversationRoutes(server: ZodServer, services: Services): Promise<void> {
  const { authenticator, access, conversations, store } = services;
  const epoch = randomUUID();
  const userOf = (request: FastifyRequest): string => authenticator.requireCaller(request).user;
  const conversationOf = (request: FastifyRequest<{ Params: { id: string } }>): Conversation =>
    conversations.get(userOf(request), request.params.id);

  const listSince = (user: string, since: number): ConversationPage => {
    const found = store.list.changedSince(user, since, LIST_ROWS + 1);
    const rows = found.slice(0, LIST_ROWS);
    const more = found.length > LIST_ROWS;
    const rev = (more && rows.at(-1)?.rev) || store.revisions.current(user);
    return { conversations: rows, rev, more, epoch };
  };

  // Every visible app polls all the time, so only a poll that fails is logged.
  const listRoute = { schema: { querystring: ListQuery }, logLevel: 'warn' } as const;
  server.get('/conversations', listRoute, async (request, reply) => {
    const caller = authenticator.requireCaller(request);
    const { since, wait, epoch: known = epoch } = request.query;
    const page = listSince(caller.user, since);
    if (page.conversations.length > 0 || wait === 0 || known !== epoch) return page;

    const closed = closingOf(reply);
    await nextChange(services, caller, Math.min(wait, LONGEST_WAIT_SECONDS), closed);
    // The store may have closed with the connection.
    if (closed.aborted) return page;
    if (access.isRevoked(caller))
      throw new HttpError(401, 'unauthorized', 'Pair this device again');
    return listSince(caller.user, since);
  });

  const pageRoute = { schema: { params, querystring: PageQuery } };
  server.get('/conversations/:id/tasks', pageRoute, async (request, reply) => {
    const page = await taskPage(store, conversationOf(request), request.query);
    // A conversation that was deleted meanwhile may have been half erased under the page.
    const conversation = conversationOf(request);
    if (request.query.open) conversations.catchUp(conversation);
    return reply.type('application/json').send(page);
  });

  const changeRoute = { schema: { params, body: Change }, attachValidation: true };
  server.patch('/conversations/:id', changeRoute, (request) => {
    const conversation = findThenValidate(request, () => conversationOf(request));
    return conversations.change(conversation, request.body);
  });
  server.delete('/conversations/:id', { schema: { params } }, (request) =>
    conversations.delete(userOf(request), request.params.id),
  );
  server.post('/conversations/:id/release', { schema: { params } }, (request) =>
    conversations.release(conversationOf(request)),
  );
  server.get('/search', { schema: { querystring: SearchQuery } }, (request, reply) =>
    new Search(store, request.query.q, closingOf(reply)).page(
      userOf(request),
      request.query.cursor,
    ),
  );

  server.get('/steps', { logLevel: 'warn' }, (request) => stepsOf(store, userOf(request)));
}

/** Waits until the user's counter moves, the device is revoked, the time is up or the client has gone. */
async function nextChange(
  { authenticator, store }: Services,
  device: Device,
  seconds: number,
  closed: AbortSignal,
): Promise<void> {
  using waiting = new DisposableStack();
  await new Promise<void>((wake) => {
    waiting.use(setTimeout(wake, seconds * 1000));
    waiting.defer(authenticator.onRevoked(device, wake));
    waiting.defer(store.revisions.watch(device.user, wake));
    closed.addEventListener('abort', () => wake());
  });
}

/** Aborted when the client has gone, or when the gateway shuts down. */
function closingOf(reply: FastifyReply): AbortSignal {
  const closing = new AbortController();
  reply.raw.on('close', () => closing.abort());
  return closing.signal;
}
