import type * as acp from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import { lenient, listOf } from '../../../src/protocol/lenient.ts';
import type { AskOption, FormField } from '../../../src/protocol/task-events.ts';
import { titleOf } from '../../../src/protocol/title.ts';
import type { Answer, Question } from '../agent.ts';
import { approvalOf } from './approval.ts';
import type { ToolCalls } from './tool-calls.ts';

const TITLE_CHARS = 200;

const OPTION_KINDS = {
  allow_once: 'allow',
  allow_always: 'allow_always',
  reject_once: 'deny',
  reject_always: 'deny',
} as const;

/** Every form offers this, so that a notification or a released app can answer it. */
export const SKIP: AskOption = { id: 'skip', label: 'Skip', kind: 'deny' };
const ACCEPT: AskOption = { id: 'accept', label: 'Accept', kind: 'allow' };

/** A question for the user, and how to word the answer for the agent. */
export interface Exchange<Response> {
  readonly question: Question;
  /** The answer is undefined if none came. */
  respond(answer: Answer | undefined): Response;
}

/** A request for permission, judged with all that is known of its tool call. */
export function permissionOf(
  { toolCall: { toolCallId }, options }: acp.RequestPermissionRequest,
  calls: ToolCalls,
): Exchange<acp.RequestPermissionResponse> {
  const offered = options.map(({ optionId, name, kind }) => ({
    id: optionId,
    label: name,
    kind: OPTION_KINDS[kind],
  }));
  return {
    question: {
      ...approvalOf(calls.get(toolCallId), calls.folder),
      tool_id: toolCallId,
      options: offered.length ? offered : [SKIP],
    },
    respond: (answer) => ({
      outcome:
        answer && 'optionId' in answer && offered.length
          ? { outcome: 'selected', optionId: answer.optionId }
          : { outcome: 'cancelled' },
    }),
  };
}

const Titled = listOf(
  z.object({ const: z.string(), title: lenient(z.string()), description: lenient(z.string()) }),
);
const Choices = z.object({
  enum: lenient(z.array(z.string())),
  oneOf: lenient(Titled),
  anyOf: lenient(Titled),
});
const Property = z.extend(Choices, {
  type: z.string(),
  title: lenient(z.string()),
  description: lenient(z.string()),
  items: lenient(Choices),
});

/** A request to fill in a form. */
export const FormRequest = z.object({
  mode: z.literal('form'),
  sessionId: z.string(),
  toolCallId: lenient(z.string()),
  message: z.string(),
  requestedSchema: z.object({
    properties: z.catch(z.record(z.string(), Property), {}),
    required: lenient(z.array(z.string())),
  }),
});

export function formOf({
  message,
  toolCallId,
  requestedSchema: { properties, required },
}: z.infer<typeof FormRequest>): Exchange<acp.CreateElicitationResponse> {
  const fields = Object.entries(properties).map(([id, property]) => ({
    ...fieldOf(id, property),
    required: required?.includes(id) || undefined,
  }));
  const title = titleOf(message, TITLE_CHARS) || 'The agent has a question';
  const heading = { title, detail: title === message ? undefined : message, tool_id: toolCallId };
  return {
    // A form with no fields only asks for consent.
    question: fields.length
      ? { ...heading, fields, options: [SKIP] }
      : { ...heading, options: [ACCEPT, SKIP] },
    respond(answer) {
      if (!answer) return { action: 'cancel' };
      if ('values' in answer) return { action: 'accept', content: answer.values };
      const accepted = 'optionId' in answer && answer.optionId === ACCEPT.id;
      return accepted ? { action: 'accept', content: {} } : { action: 'decline' };
    },
  };
}

function fieldOf(id: string, property: z.infer<typeof Property>): FormField {
  const { type, title, description, items } = property;
  const named = { id, label: title || id, description };
  const { oneOf, anyOf, enum: plain } = items ?? property;
  const options =
    (oneOf ?? anyOf)?.map(({ const: id, title, description }) => ({
      id,
      label: title || id,
      description,
    })) ?? plain?.map((id) => ({ id, label: id }));
  if (options) return { ...named, type: type === 'array' ? 'choices' : 'choice', options };
  if (type === 'number' || type === 'integer') return { ...named, type: 'number' };
  return { ...named, type: type === 'boolean' ? 'boolean' : 'text' };
}
