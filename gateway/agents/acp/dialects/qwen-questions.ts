import type * as acp from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import { lenient } from '../../../../src/protocol/lenient.ts';
import type { FormField } from '../../../../src/protocol/task-events.ts';
import { SKIP, type Exchange } from '../asks.ts';

const Questions = z.object({
  qwenQuestions: z.array(
    z.object({
      question: z.string(),
      multiSelect: lenient(z.boolean()),
      options: z.array(z.object({ label: z.string(), description: lenient(z.string()) })),
    }),
  ),
});

/** Qwen asks its questions in a request for permission, and takes one text as the answer to each. */
export function qwenQuestionsOf({
  toolCall,
}: acp.RequestPermissionRequest): Exchange<acp.RequestPermissionResponse> | undefined {
  const questions = Questions.safeParse(toolCall._meta).data?.qwenQuestions;
  if (!questions?.length) return undefined;
  const fields = questions.flatMap(({ question, multiSelect, options }, at): FormField[] => [
    {
      id: `question_${at}`,
      label: question,
      type: multiSelect ? 'choices' : 'choice',
      options: options.map(({ label, description }) => ({ id: label, label, description })),
    },
    { id: `question_${at}_custom`, label: 'Other', type: 'text' },
  ]);
  const title = questions.length === 1 ? 'Qwen has a question' : 'Qwen has some questions';
  return {
    question: { title, fields, tool_id: toolCall.toolCallId, options: [SKIP] },
    respond(answer) {
      if (!answer) return { outcome: { outcome: 'cancelled' } };
      if (!('values' in answer)) return { outcome: { outcome: 'selected', optionId: 'cancel' } };
      const texts = questions.map((_, at) => {
        const parts = [answer.values[`question_${at}`], answer.values[`question_${at}_custom`]];
        return [at, parts.flat().filter(Boolean).join(', ')] as const;
      });
      const answers = Object.fromEntries(texts.filter(([, text]) => text));
      return { outcome: { outcome: 'selected', optionId: 'proceed_once' }, answers };
    },
  };
}
