import { TOKENS, type Dialect, type Entry } from './dialect.ts';

function entryOf(role: string, { functionCall, functionResponse, inlineData, text }: any): Entry {
  if (functionCall) return { kind: 'call' };
  if (functionResponse) return { kind: 'result', text: JSON.stringify(functionResponse.response) };
  if (inlineData) return { kind: 'image' };
  return { kind: role === 'model' ? 'assistant' : 'user', text: text ?? '' };
}

/** The Gemini API, which Gemini CLI speaks. */
export const gemini: Dialect = {
  path: /:streamGenerateContent$/,
  history: ({ contents }) =>
    contents.flatMap(({ role, parts }: any) => parts.map((part: any) => entryOf(role, part))),
  tools: ({ tools = [] }) =>
    tools.flatMap((tool: any) => tool.functionDeclarations ?? []).map(({ name }: any) => name),
  reply: (send) => ({
    say: (text) => send({ candidates: [{ content: { role: 'model', parts: [{ text }] } }] }),
    end(call) {
      const parts = [call ? { functionCall: { name: call.name, args: call.input } } : { text: '' }];
      send({
        candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
        usageMetadata: {
          promptTokenCount: TOKENS.input,
          candidatesTokenCount: TOKENS.output,
          totalTokenCount: TOKENS.input + TOKENS.output,
        },
      });
    },
  }),
};
