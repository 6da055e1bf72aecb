import { once } from 'node:events';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { LIMITS } from '../../src/protocol/task-api.ts';
import { HttpError } from '../errors.ts';
import { AttachmentIds, Id, optional, Path, Settings } from '../http/schemas.ts';
import { findThenValidate, type ZodServer } from '../http/validation.ts';
import type { Services } from '../services.ts';
import type { Task } from '../store/tasks.ts';
import { streamTask } from './event-stream.ts';
import { statusOf } from './task-pages.ts';

/** A view that the gateway does not know is the full one. */
const ViewName = z.literal('compact').optional().catch(undefined);
const Message = z.object({
  request_id: Id,
  text: z.string(),
  conversation_id: optional(Id),
  agent: optional(Id),
  task_id: optional(Id),
  attachments: optional(AttachmentIds),
  folder: optional(Path),
  agent_session: optional(Id),
  view: ViewName,
  after: optional(Id),
  settings: optional(Settings),
  steer: optional(z.boolean()),
  worktree: optional(z.boolean()),
});
const Values = z
  .record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]))
  .refine((values) => Buffer.byteLength(JSON.stringify(values)) <= LIMITS.textBytes, {
    error: 'must be at most 1 MB',
  });
const AnswerBody = z.union([
  z.object({ ask_id: Id, option_id: z.string() }),
  z.object({ ask_id: Id, text: z.string().max(LIMITS.textBytes) }),
  z.object({ ask_id: Id, values: Values }),
]);
/** A Stop is never refused for its body. */
const Stop = z
  .object({
    descendants: z.boolean().optional().catch(false),
    after: Id.optional().catch(undefined),
  })
  .catch({});
const ViewQuery = z.object({ view: ViewName });
const params = z.object({ id: Id });

/** The routes that submit, follow, stop and answer a task. */
export async function taskRoutes(server: ZodServer, services: Services): Promise<void> {
  const { authenticator, tasks, scheduler, store, eventLog } = services;
  const taskOf = (request: FastifyRequest<{ Params: { id: string } }>): Task =>
    tasks.get(authenticator.requireCaller(request).user, request.params.id);

  const describe = (task: Task): object => {
    const { ending } = store.tasks.content(task);
    return {
      task_id: task.id,
      request_id: task.requestId,
      status: statusOf(task),
      started: task.started === 1,
      text: ending?.text,
      ...(ending?.type === 'end' ? { cut_off: ending.cut_off } : { error: ending?.error }),
    };
  };

  // A task that was already finishing completes just after its Stop, so wait and report that.
  const describeAfterStop = async (task: Task): Promise<object> => {
    const signal = scheduler.runOf(task)?.signal;
    if (!signal || signal.aborted) return describe(task);
    await once(signal, 'abort');
    return describe(eventLog.commit(() => store.tasks.reread(task)));
  };

  server.post(
    '/message',
    { schema: { body: Message, querystring: ViewQuery } },
    (request, reply) => {
      const task = tasks.submit(authenticator.requireCaller(request), request.body);
      streamTask(reply, task, request.body.view ?? request.query.view, services);
    },
  );
  const eventsRoute = { schema: { params, querystring: ViewQuery }, exposeHeadRoute: false };
  server.get('/tasks/:id/events', eventsRoute, (request, reply) => {
    streamTask(reply, taskOf(request), request.query.view, services);
  });

  server.get('/tasks/:id', { schema: { params } }, (request) => describe(taskOf(request)));
  const toolRoute = { schema: { params: params.extend({ toolId: z.string() }) } };
  server.get('/tasks/:id/tools/:toolId', toolRoute, (request) => {
    const tool = store.events.tool(taskOf(request), request.params.toolId);
    if (!tool) throw new HttpError(404, 'unknown_tool', 'This task has no such tool call');
    if (tool.more)
      throw new HttpError(410, 'expired', 'The details of this tool call have expired');
    return { type: 'tool', ...tool };
  });

  server.post('/tasks/:id/cancel', { schema: { params } }, (request) =>
    describeAfterStop(tasks.cancel(taskOf(request), Stop.parse(request.body).descendants)),
  );
  server.post('/requests/:id/cancel', { schema: { params } }, (request) => {
    const caller = authenticator.requireCaller(request);
    const stop = Stop.parse(request.body);
    return describeAfterStop(tasks.cancelRequest(caller, request.params.id, stop));
  });

  const answerRoute = { schema: { params, body: AnswerBody }, attachValidation: true };
  server.post('/tasks/:id/answers', answerRoute, (request) => {
    const task = findThenValidate(request, () => taskOf(request));
    const { body } = request;
    const answer =
      'option_id' in body
        ? { optionId: body.option_id }
        : 'text' in body
          ? { text: body.text }
          : { values: body.values };
    scheduler.runOf(task)?.answer(body.ask_id, answer);
    return { task_id: task.id, ask_id: body.ask_id };
  });
}
