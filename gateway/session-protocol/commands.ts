import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Answer, Question } from '../agents/agent.ts';
import { AttachmentIds, Id, optional } from '../http/schemas.ts';
import type { Services } from '../services.ts';
import type { Conversation } from '../store/conversations.ts';
import type { Caller } from '../tasks/task-service.ts';
import { answerToApproval, answerToQuestions } from './asks.ts';
import { encode } from './frames.ts';
import { closingFrameOf, savedFrame } from './replies.ts';
import type { Snapshots } from './snapshots.ts';

/** One client frame about a session that belongs to the caller. */
export interface Command {
  readonly frame: unknown;
  readonly session: Conversation;
  readonly caller: Caller;
  readonly services: Services;
  readonly snapshots: Snapshots;
}

const Send = z.object({
  data: z.object({
    content: z.string(),
    eventId: optional(Id),
    attachments: optional(AttachmentIds),
  }),
});
const Cancel = z.object({
  executionId: optional(Id),
  data: optional(z.object({ executionId: optional(Id) })),
});
const Approval = z.object({
  requestId: Id,
  approved: z.boolean(),
  alwaysAllow: optional(z.boolean()),
  optionId: optional(z.string()),
});
const Answers = z.object({
  data: z.object({
    requestId: Id,
    optionId: optional(z.string()),
    answers: z.array(
      z.object({
        selectedLabels: z.array(z.string()).default([]),
        customInput: optional(z.string()),
      }),
    ),
  }),
});

/** What each type of client frame does. Each returns the frames that go to the sender alone. */
export const COMMANDS = new Map<string, (command: Command) => string[] | Promise<string[]>>([
  ['subscribe', ({ snapshots, session }) => snapshots.send(session).then(() => [])],
  ['send_message', sendMessage],
  ['cancel', cancel],
  ['tool_approval', answerApproval],
  ['ask_user_questions_result', answerQuestion],
]);

function sendMessage({ frame, session, caller, services }: Command): string[] {
  const { store, tasks } = services;
  const { content: text, eventId = randomUUID(), attachments } = Send.parse(frame).data;
  const known = store.tasks.byRequest(caller.user, eventId);
  if (known?.conversationId === session.id)
    return [encode(savedFrame(services, known), session.id, eventId)];
  if (known?.conversationId === null) {
    const stopped = { message: 'This message was stopped', code: 'cancelled' };
    return [encode(['error', stopped], session.id, eventId)];
  }
  const [running] = store.tasks.queueOf(session.id);
  if (running && !known) {
    const busy = { code: 'session_already_running', message: 'This session is running' };
    return [encode(['session_already_running', busy], session.id, running.requestId)];
  }
  tasks.submit(caller, { request_id: eventId, text, attachments }, session);
  return [];
}

function cancel({ frame, session, caller, services: { store, tasks } }: Command): string[] {
  const { executionId, data } = Cancel.parse(frame);
  const target = data?.executionId ?? executionId ?? store.tasks.queueOf(session.id)[0]?.requestId;
  if (target) tasks.cancelRequest(caller, target);
  return [];
}

function answerApproval(command: Command): string[] {
  const { approved, alwaysAllow, ...ids } = Approval.parse(command.frame);
  return answerAsk(command, ids, (ask) => answerToApproval(ask, approved, alwaysAllow));
}

function answerQuestion(command: Command): string[] {
  const { answers, ...ids } = Answers.parse(command.frame).data;
  return answerAsk(command, ids, (ask) => answerToQuestions(ask, answers));
}

/**
 * Answers an open ask with `optionId` if the client sent one, and otherwise with what `interpret`
 * makes of the frame. A client that answers too late is told which answer won.
 */
function answerAsk(
  { services, session }: Command,
  { requestId: askId, optionId }: { requestId: string; optionId?: string },
  interpret: (question: Question) => Answer | undefined,
): string[] {
  const task = services.store.tasks.current(session.id);
  const run = task && services.scheduler.runOf(task);
  const question = run?.questionOf(askId);
  if (!run || !question) return closingFrameOf(services, session, askId);
  run.answer(askId, optionId === undefined ? interpret(question) : { optionId });
  return [];
}
