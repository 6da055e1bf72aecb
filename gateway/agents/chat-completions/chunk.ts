import * as z from 'zod/mini';
import { lenient, listOf } from '../../../src/protocol/lenient.ts';

const text = lenient(z.string());
const anything = z.optional(z.unknown());

/** Text, or a list of parts that hold text. */
const joined = lenient(
  z.union([
    z.string(),
    z.pipe(
      listOf(z.object({ text, summary: text })),
      z.transform((parts) => parts.map((part) => part.text ?? part.summary ?? '').join('')),
    ),
  ]),
);

const Part = z.object({ text, refusal: text, thinking: joined });
const Call = z.object({ name: text });

const Message = z.object({
  content: lenient(
    z.union([
      z.pipe(
        z.string(),
        z.transform((text): z.infer<typeof Part>[] => [{ text }]),
      ),
      listOf(Part),
    ]),
  ),
  refusal: text,
  reasoning_content: text,
  reasoning: text,
  reasoning_details: joined,
  tool_calls: lenient(listOf(z.object({ function: lenient(Call) }))),
});
export type Message = z.infer<typeof Message>;

/** A streamed chunk, a whole completion or an error, in the spellings of the common servers. */
export const Chunk = z.object({
  choices: lenient(
    listOf(
      z.object({
        delta: lenient(Message),
        message: lenient(Message),
        finish_reason: text,
        error: anything,
      }),
    ),
  ),
  usage: lenient(z.record(z.string(), z.unknown())),
  error: anything,
  detail: anything,
  message: anything,
});
export type Chunk = z.infer<typeof Chunk>;
