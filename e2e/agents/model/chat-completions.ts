import { blocksOf, newId, textOf, TOKENS, type Dialect, type Entry } from './dialect.ts';

function entriesOf({ role, content, tool_calls }: any): Entry[] {
  if (role === 'tool') return [{ kind: 'result', text: textOf(content) }];
  if (role !== 'user' && role !== 'assistant') return [];
  return [
    ...blocksOf(content).map((block): Entry =>
      block.type === 'image_url' ? { kind: 'image' } : { kind: role, text: block.text ?? '' },
    ),
    ...(tool_calls ?? []).map(() => ({ kind: 'call' })),
  ];
}

/** The chat completions API, which Qwen Code and OpenCode speak. */
export const chatCompletions: Dialect = {
  path: /\/v1\/chat\/completions$/,
  history: ({ messages }) => messages.flatMap(entriesOf),
  tools: ({ tools = [] }) => tools.map((tool: any) => tool.function.name),
  reply(send, { model }) {
    const chunk = { id: newId('chatcmpl'), object: 'chat.completion.chunk', model };
    const emit = (choice: object, usage?: object) =>
      send({ ...chunk, choices: [{ index: 0, ...choice }], usage });
    return {
      say: (content) => emit({ delta: { role: 'assistant', content } }),
      end(call) {
        if (call) {
          const called = { name: call.name, arguments: JSON.stringify(call.input) };
          const tool_calls = [{ index: 0, id: newId('call'), type: 'function', function: called }];
          emit({ delta: { role: 'assistant', tool_calls } });
        }
        emit(
          { delta: {}, finish_reason: call ? 'tool_calls' : 'stop' },
          {
            prompt_tokens: TOKENS.input,
            completion_tokens: TOKENS.output,
            total_tokens: TOKENS.input + TOKENS.output,
          },
        );
        send('[DONE]');
      },
    };
  },
};
