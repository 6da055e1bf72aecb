import { blocksOf, newId, textOf, TOKENS, type Dialect, type Entry } from './dialect.ts';

function entriesOf(role: string, block: any): Entry[] {
  if (block.type === 'tool_use') return [{ kind: 'call' }];
  if (block.type === 'tool_result') return [{ kind: 'result', text: textOf(block.content) }];
  if (block.type === 'image') return [{ kind: 'image' }];
  if (block.type !== 'text') return [];
  return [{ kind: role === 'assistant' ? 'assistant' : 'user', text: block.text }];
}

/** Anthropic's Messages API, which Claude Code speaks. */
export const anthropic: Dialect = {
  path: /\/v1\/messages$/,
  history: ({ messages }) =>
    messages.flatMap(({ role, content }: any) =>
      blocksOf(content).flatMap((block) => entriesOf(role, block)),
    ),
  tools: ({ tools = [] }) => tools.map(({ name }: any) => name),
  reply(send, { model }) {
    const emit = (type: string, data: object = {}) => send({ type, ...data }, type);
    const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output };
    const message = { id: newId('msg'), type: 'message', role: 'assistant', model, content: [] };
    emit('message_start', { message: { ...message, usage } });
    let spoke = false;
    return {
      say(text) {
        if (!spoke) {
          emit('content_block_start', { index: 0, content_block: { type: 'text', text: '' } });
        }
        spoke = true;
        emit('content_block_delta', { index: 0, delta: { type: 'text_delta', text } });
      },
      end(call) {
        if (spoke) emit('content_block_stop', { index: 0 });
        if (call) {
          const index = spoke ? 1 : 0;
          const block = { type: 'tool_use', id: newId('toolu'), name: call.name, input: {} };
          const delta = { type: 'input_json_delta', partial_json: JSON.stringify(call.input) };
          emit('content_block_start', { index, content_block: block });
          emit('content_block_delta', { index, delta });
          emit('content_block_stop', { index });
        }
        emit('message_delta', { delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage });
        emit('message_stop');
      },
    };
  },
};
