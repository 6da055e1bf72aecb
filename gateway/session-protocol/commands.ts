import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Question, Answer } from '../agents/agent.ts';
import { Refusal } from '../errors.ts';
import { AttachmentIds, Id, optional } from '../http/schemas.ts';
import type { Services } from '../services.ts';
import type { Conversation } from '../store/conversations.ts';
import type { Caller } from '../tasks/task-service.ts';
import { answerToApproval, answerToQuestion } from './asks.ts';
import { encode, type Broadcaster } from './broadcaster.ts';

/** One client frame about a session that belongs to the caller. */
export interface Command {
  readonly frame: unknown;
  readonly session: Conversation;
  readonly caller: Caller;
  readonly services: Services;
  readonly broadcaster: Broadcaster;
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

/** Gives an open ask the option that is named, or else what the frame means. A late answer is told which one won. */
function answerAsk(
  { services, session, broadcaster }: Command,
  askId: string,
  optionId: string | undefined,
  meaning: (question: Question) => Answer | undefined,
): string[] {
  const task = services.store.tasks.current(session.id);
  const run = task && services.scheduler.runOf(task);
  const question = run?.questionOf(askId);
  if (!run || !question) return broadcaster.askClosingFrames(session, askId);
  const answer = optionId === undefined ? meaning(question) : { optionId };
  if (answer && run.answer(askId, answer)) return [];
  throw new Refusal(400, 'bad_answer', 'The ask does not offer that answer');
}

/** What each client frame does. It returns the frames that go to the sender alone. */
export const COMMANDS = new Map<string, (command: Command) => string[]>([
  ['subscribe', ({ broadcaster, session }) => broadcaster.snapshot(session)],

  [
    'send_message',
    ({ frame, session, caller, services: { store, tasks }, broadcaster }) => {
      const { content: text, eventId = randomUUID(), attachments } = Send.parse(frame).data;
      const known = store.tasks.byRequest(caller.user, eventId);
      if (known?.conversationId === session.id)
        return [encode(broadcaster.savedFrame(known), session.id, eventId)];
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
    },
  ],

  [
    'cancel',
    ({ frame, session, caller, services: { store, tasks } }) => {
      const { executionId, data } = Cancel.parse(frame);
      const target =
        data?.executionId ?? executionId ?? store.tasks.queueOf(session.id)[0]?.requestId;
      if (target) tasks.cancelRequest(caller, target);
      return [];
    },
  ],

  [
    'tool_approval',
    (command) => {
      const { requestId, approved, alwaysAllow, optionId } = Approval.parse(command.frame);
      return answerAsk(command, requestId, optionId, (question) =>
        answerToApproval(question, approved, alwaysAllow),
      );
    },
  ],

  [
    'ask_user_questions_result',
    (command) => {
      const { requestId, answers, optionId } = Answers.parse(command.frame).data;
      const { selectedLabels = [], customInput = '' } = answers[0] ?? {};
      return answerAsk(command, requestId, optionId, (question) =>
        answerToQuestion(question, selectedLabels, customInput),
      );
    },
  ],
]);
